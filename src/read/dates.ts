// Dates, as days since 1 January 1970.
import { isMissingLabel } from "./cells.ts";
import { cellText, type FrameColumn } from "./frame.ts";

const DAY = 86_400_000;
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const DATE =
  /^(\d{1,4}|[a-z]{3,9})[-/., ]+(\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\d{1,4})(?:[T, ]+(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:Z|UTC|[+-]\d\d:?\d\d)?)?$/i;

/** Which comes first in 03/04/2025. */
export type DateOrder = "day" | "month";

/** NaN for what is no date. A time zone is ignored. */
function readDate(text: string, first: DateOrder): number {
  const [, a, b, c, hour = "0", minute = "0", second = "0", half] = DATE.exec(text.trim()) ?? [];
  if (!a) return Number.NaN;
  const isMonthFirst = /\D/.test(a) || (first === "month" && !/\D/.test(b));
  const [year, named, day] = /^\d{4}/.test(a) ? [a, b, c] : isMonthFirst ? [c, a, b] : [c, b, a];
  if (year.length % 2 === 1) return Number.NaN;
  const month = /\D/.test(named) ? MONTHS.indexOf(named.slice(0, 3).toLowerCase()) : Number(named) - 1;
  const century = year.length > 2 ? 0 : Number(year) < 69 ? 2000 : 1900;
  const date = new Date(Date.UTC(century + Number(year), month, Number(day)));
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const seconds = 3600 * hours + 60 * Number(minute) + Number(second);
  return date.getUTCMonth() === month ? date.getTime() / DAY + seconds / 86_400 : Number.NaN;
}

function readAll(column: FrameColumn, first: DateOrder): Float64Array | null {
  const days = new Float64Array(column.numbers.length);
  for (let row = 0; row < days.length; row++) {
    const text = cellText(column, row);
    days[row] = readDate(text, first);
    if (Number.isNaN(days[row]) && !isMissingLabel(text) && text !== "NaT") return null;
  }
  return days.every(Number.isNaN) ? null : days;
}

/** A column's dates under each order that fits all of its cells. Orders that read them alike count once, with no `first`. */
export function readDates(column: FrameColumn): { first?: DateOrder; days: Float64Array }[] {
  const [day, month] = (["day", "month"] as const).map((first) => column.texts && readAll(column, first));
  if (day && month?.every((value, row) => Object.is(value, day[row]))) return [{ days: day }];
  return [
    ...(day ? [{ first: "day" as const, days: day }] : []),
    ...(month ? [{ first: "month" as const, days: month }] : []),
  ];
}

export function formatDate(days: number): string {
  return new Date(Math.floor(days) * DAY).toJSON()?.slice(0, 10) ?? "";
}
