// Numbers with a unit, and durations. "12A" may be a seat and "1:20" a titre, so a column is judged as a whole.
import { type Amount, isMissingNumber, type NumberStyle, readAmount } from "./cells.ts";

/** The unit of a duration, whose value is in seconds. */
export const DURATION = "duration";
/** A number with a bound, such as "<0.1". */
export const BOUND = /^[<>≤≥~]=?\s*[+-]?[.,]?\d/;

const WITH_UNIT = /^([+\-−]?[\d.,]*\d(?:[eE][+-]?\d+)?)(\s?)([\p{L}°℃℉"′″‰/][\p{L}\d°/%^²³·.\- ]{0,15})$/u;
const BASE = String.raw`[kcmdnpµμu]?(?:[mgsl]|mol|iu)|[kMGT]i?B|[km]?(?:hz|pa|wh?|v|j|cal|bp)|mmhg|lbs?|oz|in|ft|yd|mi|h|hrs?|mins?|sec|d|y|yrs?|mph|[bp]pm|rpm|psi|bar|db|px|°\s?[cf]?|℃|℉|"|′|″|‰`;
const KNOWN_UNIT = new RegExp(`^(?:${BASE})(?:[²³]|\\^?[23])?(?:/.+)?$`, "iu");
const CLOCK = /^(-?)(?:(\d+)(?: days?,? \+?|-))?(?:(\d+):(?=\d\d:))?(\d+):([0-5]\d(?:[.,]\d+)?)$/;
const PART = String.raw`(\d+(?:\.\d+)?)`;
const SPELLED = new RegExp(
  `^(?:${PART} ?d(?:ays?)?,? ?)?(?:${PART} ?h(?:(?:ou)?rs?)?,? ?)?(?:${PART} ?m(?:in(?:ute)?s?)?,? ?)?(?:${PART} ?s(?:ec(?:ond)?s?)?)?$`,
  "i",
);
const ISO = new RegExp(`^P(?:${PART}D)?T(?:${PART}H)?(?:${PART}M)?(?:${PART}S)?$`);
/** The share of a column's texts that may be typing errors. */
const MOST_STRAY = 0.1;

type Reader = (text: string) => Amount | null;

function seconds([days, hours, minutes, rest]: (string | undefined)[]): number {
  return ((Number(days ?? 0) * 24 + Number(hours ?? 0)) * 60 + Number(minutes ?? 0)) * 60 + Number(rest ?? 0);
}

/** h:mm:ss or m:ss, after any days as pandas, Python and Slurm write them; "1h 30m"; or ISO 8601. */
function readDuration(text: string): Amount | null {
  const [, sign, ...parts] = CLOCK.exec(text.replace(/(?<=:\d\d),/, ".")) ?? [];
  // A sign before days is theirs alone: "-1 days +23:00:00" is an hour ago.
  if (sign !== undefined) {
    const value = parts[0] ? seconds([sign + parts[0], ...parts.slice(1)]) : seconds(parts) * (sign ? -1 : 1);
    return { value, unit: DURATION };
  }
  const spelled = ISO.exec(text) ?? SPELLED.exec(text);
  return spelled ? { value: seconds(spelled.slice(1)), unit: DURATION } : null;
}

function unitReader({ decimal }: NumberStyle): Reader {
  return (text) => {
    const [, digits, blank, written] = WITH_UNIT.exec(text) ?? [];
    if (!digits || (!blank && (/^[A-Z]$/.test(written) ? !/[.,]/.test(digits) : !KNOWN_UNIT.test(written))))
      return null;
    // The file's other columns may not have shown its decimal mark.
    const other = decimal === "." ? "," : ".";
    const amount =
      readAmount(digits, { decimal, settled: true }) ?? readAmount(digits, { decimal: other, settled: true });
    return amount && { value: amount.value, unit: written.toLowerCase().replace(/(?<=[a-z]{2})s?\.?$/, "") };
  };
}

/** The units that `read` finds in `texts`, or null if too many cells are something else. */
function unitsIn(texts: (string | undefined)[], cells: number, read: Reader): Set<string> | null {
  const units = new Set<string>();
  let [stray, seen] = [0, 0];
  for (const text of texts) {
    if (text === undefined || isMissingNumber(text) || BOUND.test(text) || !Number.isNaN(Number(text)))
      continue;
    const amount = read(text);
    if (amount) units.add(amount.unit);
    else stray++;
    if (stray > MOST_STRAY * cells || (++seen >= 20 && stray === seen)) return null;
  }
  return units.size > 0 ? units : null;
}

/** How to read a column whose `cells` texts are quantities; null if they are words. */
export function quantityReader(
  texts: (string | undefined)[],
  cells: number,
  style: NumberStyle,
): Reader | null {
  const withUnit = unitReader(style);
  const units = unitsIn(texts, cells, withUnit);
  const isOneUnit = units?.size === 1 && !texts.some((text) => text && !withUnit(text) && readDuration(text));
  if (isOneUnit) return withUnit;
  if (unitsIn(texts, cells, readDuration)) return readDuration;
  return units && [...units].every((unit) => KNOWN_UNIT.test(unit)) ? withUnit : null;
}
