/** How a file writes numbers. Until it is `settled`, "1,234" could be either of two values. */
export interface NumberStyle {
  decimal: "." | ",";
  settled: boolean;
  /** Whether the user or the format said so. */
  declared?: boolean;
}

/** A number with what was written around it: "%", a currency, or "". */
export interface Amount {
  value: number;
  unit: string;
}

const NO_LABEL = /^(?:|NA|N\/A|n\/a|#N\/A|NaN|nan|<NA>|NULL|null|\\N|\?)$/;
const NO_NUMBER = /^(?:|n\.?\/?a\.?|-?nan|nat|<na>|null|none|missing|\\n|[?.]|[-–—]+|#n\/a|#nv|#\S+[!?])$/i;
const INFINITE = /^[+-]?(?:inf(?:inity)?|∞)$/i;

/** Whether a cell of a text column is missing. "none" and "-" can be real classes. */
export function isMissingLabel(text: string): boolean {
  return NO_LABEL.test(text.trim());
}

/** Whether a cell of a numeric column holds no usable value, as Excel, R, pandas or SQL write that. */
export function isMissingNumber(text: string): boolean {
  const cell = text.trim();
  return NO_NUMBER.test(cell) || INFINITE.test(cell);
}

const PLAIN = {
  ".": /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+|[dD][+-]\d+)?$/,
  ",": /^[+-]?(?:\d+(?:,\d*)?|,\d+)(?:[eE][+-]?\d+)?$/,
};

/** The value of a number with no grouping and no unit, or NaN. */
export function plainNumber(text: string, decimal: "." | ","): number {
  if (!PLAIN[decimal].test(text)) return Number.NaN;
  const value = Number(decimal === "," ? text.replace(",", ".") : text.replace(/d/i, "e"));
  return Number.isFinite(value) ? value : Number.NaN;
}

/** Thousands, or India's lakhs, under one separator. */
const GROUPED = {
  ".": /^[1-9]\d{0,2}([, '’])(?:(?:\d{3}\1)*|(?:\d{2}\1)+)\d{3}(?:\.\d*)?$/,
  ",": /^[1-9]\d{0,2}([. '’])(?:\d{3}\1)*\d{3}(?:,\d*)?$/,
};
/** A number whose one mark may be a decimal mark or may group thousands. */
const EITHER_MARK = /^[1-9]\d{0,2}[.,]\d{3}$/;
const CURRENCY = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\\.?|zł|Kč";
const UNIT = String.raw`%|(?:US|[ACR])?[$\u00a2-\u00a5\u20a0-\u20cf]|${CURRENCY}`;
/** Most text starts with a letter that starts no currency, and needs no further look. */
const WORD = new RegExp(String.raw`^(?!(?:US|[ACR])\$|${CURRENCY})[A-Za-z_]`);
const DRESSED = new RegExp(
  String.raw`^([(+-]?) ?(${UNIT})? ?([(+-]?) ?([\d.,](?:[\d.,'\u2019 ]*[\d.,])?(?:[eE][+-]?\d+)?) ?([)-]?) ?(${UNIT})?(\)?)$`,
);
const MONEY = new RegExp(`^(?:${UNIT})$`);
const SIGNS: Record<string, number> = { "": 1, "+": 1, "-": -1, "()": -1 };
const LONGEST_NUMBER = 64;

export function isCurrency(unit: string): boolean {
  return unit !== "%" && MONEY.test(unit);
}

/** Splits a number as spreadsheets display it, such as "($1,200)" or "−3 %", into sign, digits and unit. */
function undress(text: string): { sign: number; digits: string; unit: string } | null {
  if (text.length > LONGEST_NUMBER || WORD.test(text) || !/[\d０-９]/.test(text)) return null;
  const bare = text
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[\u200b-\u200f\u202a-\u202e\u2060\ufeff]/g, "")
    .replace(/\s+/g, " ")
    .replace(/[−–]/g, "-")
    .trim()
    .replace(/^'|^="(.*)"$/, "$1");
  const parts = DRESSED.exec(bare);
  if (!parts || (parts[2] && parts[6])) return null;
  const sign = SIGNS[parts[1] + parts[3] + parts[5] + parts[7]];
  return sign ? { sign, digits: parts[4], unit: parts[2] ?? parts[6] ?? "" } : null;
}

function digitsValue(digits: string, decimal: "." | ","): number {
  const separator = GROUPED[decimal].exec(digits)?.[1];
  return plainNumber(separator ? digits.replaceAll(separator, "") : digits, decimal);
}

/** Reads a number however it is displayed. A percentage is its share, as in the spreadsheet it came from. */
export function readAmount(text: string, { decimal, settled }: NumberStyle): Amount | null {
  const plain = plainNumber(text, decimal);
  if (!Number.isNaN(plain)) return { value: plain, unit: "" };
  const parts = undress(text);
  if (!parts || (!settled && EITHER_MARK.test(parts.digits) && !parts.digits.includes(decimal))) return null;
  const value = parts.sign * digitsValue(parts.digits, decimal);
  if (Number.isNaN(value)) return null;
  // Moving the point in the text rounds once, so 5.1% is exactly what 0.051 is.
  return { value: parts.unit === "%" ? Number(`${value}e-2`) || value / 100 : value, unit: parts.unit };
}

/**
 * What a cell says of the decimal mark: the mark itself, that mark and "?" where it may also group thousands,
 * "whole" for a number that reads alike under both, and null for no number.
 */
export type MarkEvidence = "." | "," | ".?" | ",?" | "whole" | null;

export function markEvidence(text: string): MarkEvidence {
  if (/^-?\d+$/.test(text)) return "whole";
  if (/^-?\d+\.\d+$/.test(text)) return EITHER_MARK.test(text.replace("-", "")) ? ".?" : ".";
  const digits = undress(text)?.digits;
  if (digits === undefined) return PLAIN["."].test(text) ? "." : null;
  if (EITHER_MARK.test(digits)) return digits.includes(".") ? ".?" : ",?";
  const [point, comma] = [digitsValue(digits, "."), digitsValue(digits, ",")].map(Number.isFinite);
  if (point) return comma ? "whole" : ".";
  return comma ? "," : null;
}

/**
 * How a number is spelled: whole with two or three digits, with a mark that may be `either` decimal or group thousands,
 * or so that it shows the `decimal` mark. 99 and 999 stand for missing values among decimals too, so they are `other`.
 */
export const SPELLING = { other: 0, tens: 1, hundreds: 2, either: 3, decimal: 4, kinds: 5 } as const;
/** Per kind of spelling, a column's cells. */
export type Spellings = Uint32Array;

/** The spelling of a number whose digits are `digits`, times ten to the `power`. */
export function spellingOfDigits(digits: number, power: number): number {
  if (power !== 0) return power === -3 && digits >= 1000 && digits < 1e6 ? SPELLING.either : SPELLING.decimal;
  if (digits >= 100) return digits < 999 ? SPELLING.hundreds : SPELLING.other;
  return digits >= 10 && digits < 99 ? SPELLING.tens : SPELLING.other;
}

/** The same of a cell's text, whatever is written around its number. */
export function spellingOf(text: string, decimal: "." | ","): number {
  const [digits] = /[\d.,]*\d(?:[eE][+-]?\d+)?/.exec(text) ?? [];
  if (digits === undefined) return SPELLING.other;
  if (/^\d+$/.test(digits)) return spellingOfDigits(Number(digits), 0);
  if (!EITHER_MARK.test(digits)) return SPELLING.decimal;
  return digits.includes(decimal) ? SPELLING.either : SPELLING.other;
}
