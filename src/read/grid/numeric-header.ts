import type { Message } from "../../core/messages.ts";
import { inputError, warning } from "../../core/messages.ts";
import { option } from "../../options/table.ts";
import { readAmount } from "../cells.ts";
import { fold } from "../names.ts";
import { type Cell, isBlank, type Profile, type SortedRow } from "./profile.ts";

/** Whether a row is the header, with a warning where that is a judgement. */
export interface HeaderVerdict {
  isHeader: boolean;
  doubt?: Message;
}

function numberIn(cell: Cell | undefined): number {
  if (typeof cell !== "string") return cell ?? Number.NaN;
  const read = (decimal: "." | ","): number | undefined =>
    readAmount(cell, { decimal, settled: false })?.value;
  return read(".") ?? read(",") ?? Number.NaN;
}

function isEvenlySpaced(values: number[]): boolean {
  const step = values[1] - values[0];
  return values.every((value, at) => Math.abs(value - values[0] - at * step) < Math.abs(step) / 1000);
}

/** Whether the rows start with names: text or evenly spaced numbers, and none twice. */
export function hasRowNames(rows: SortedRow[], { numeric }: Profile): boolean {
  const firsts = rows.map(({ cells }) => cells[0]);
  if (new Set(firsts).size < firsts.length || firsts.some(isBlank)) return false;
  const values = firsts.map(numberIn);
  return !numeric[0] || (values.every(Number.isInteger) && isEvenlySpaced(values));
}

/**
 * Judges a first row that has numbers over the numeric columns. It may still be a header: pandas numbers its
 * columns, and people name theirs by year, dose or wavelength.
 */
export function judgeNumbers(row: SortedRow, profile: Profile, wanted: string[]): HeaderVerdict {
  const below = profile.body.filter(({ line }) => line > row.line);
  if (below.length === 0) return { isHeader: false };
  const isShort = row.cells.length === profile.filledWidth - 1;
  if ((isBlank(row.cells[0]) || isShort) && hasRowNames(below, profile)) return { isHeader: true };
  if (row.cells.some((cell, at) => row.kinds[at] === "text" && wanted.includes(fold(String(cell))))) {
    return { isHeader: true };
  }

  const places = row.kinds.flatMap((kind, at) => (kind === "number" && profile.numeric[at] ? [at] : []));
  const [values, ...others] = [row, ...below].map(({ cells }) => places.map((at) => numberIn(cells[at])));
  const isOrdered = (run: number[]): boolean =>
    run.every((value, at) => at === 0 || (value - run[at - 1]) * (run[1] - run[0]) > 0);
  if (values.length < 2 || !isOrdered(values)) return { isHeader: false };
  const isOutside = (value: number, at: number): boolean => {
    const column = others.map((other) => other[at]).filter(Number.isFinite);
    const [least, most] = [Math.min(...column), Math.max(...column)];
    return value < least - (most - least) || value > most + (most - least);
  };
  const outside = below.length >= 4 && values.filter(isOutside).length > values.length / 2;
  const hasFractions = others.filter((other) => !other.every(Number.isInteger)).length > others.length / 2;
  const oddlyWhole = values.every(Number.isInteger) && hasFractions;
  const counts = Number.isInteger(values[0]) && values[1] === values[0] + 1 && isEvenlySpaced(values);
  const spaced =
    isEvenlySpaced(values) && (values.length > 2 ? !others.slice(0, 3).every(isEvenlySpaced) : counts);
  const what = `The first row (line ${row.line}) holds numbers in sequence`;
  const areYears = values.every((value) => Number.isInteger(value) && value > 1900 && value < 2100);
  const isSure =
    values.length > 2
      ? outside || values.length > 5 || (counts && (values[0] === 0 || values.length > 3 || areYears))
      : (oddlyWhole && values[0] === 0) || (areYears && outside);
  if (spaced && isSure) {
    return {
      isHeader: true,
      doubt: warning("layout")`${what} and was read as the header. If it is data, give
        ${option("header", "no")}.`,
    };
  }
  if (values.length > 2 && (outside || (values.length > 7 && !others.some(isOrdered)))) {
    throw inputError("ambiguous-file")`${what}, so it could be a header or data. Give
      ${option("header", "yes")} or ${option("header", "no")}.`;
  }
  if (!spaced && !(oddlyWhole && values.length > 2)) return { isHeader: false };
  const doubt = warning("layout")`${what} and was read as data. If it is a header, give
    ${option("header", "yes")}.`;
  return { isHeader: false, doubt };
}
