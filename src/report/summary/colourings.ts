// Annotations and features, a byte per row, for the map's colours and the heat map's tracks.
import type { Annotation } from "../../explain/annotations.ts";
import { quantile, sortedValues } from "../../linalg/statistics.ts";

/** The code of a missing value, and of the levels that share one colour. */
export const NO_CODE = 255;
export const OTHER_LEVELS = 254;
const MOST_LEVELS = 20;
/** This share of the values at each end gets the ramp's last colour. */
const CLIPPED = 0.01;

/** Per row, the index of one of `levels`, or its place from 0 to `OTHER_LEVELS` in `range`. */
export interface Colouring {
  name: string;
  codes: Uint8Array;
  levels?: string[];
  range?: [low: number, high: number];
}

export function colouringOf(annotation: Annotation, rows: ArrayLike<number>): Colouring {
  const { name } = annotation;
  if ("levels" in annotation) {
    const code = (level: number): number =>
      level < 0 ? NO_CODE : level < MOST_LEVELS ? level : OTHER_LEVELS;
    const levels = annotation.levels.slice(0, MOST_LEVELS).map((level) => level.slice(0, 200));
    return { name, levels, codes: Uint8Array.from(rows, (row) => code(annotation.codes[row])) };
  }
  const values = Float64Array.from(rows, (row) => annotation.values[row]);
  const sorted = sortedValues(values);
  const ends = (share: number): [number, number] => [
    quantile(sorted, share) ?? 0,
    quantile(sorted, 1 - share) ?? 0,
  ];
  const [low, high] = ends(CLIPPED)[0] < ends(CLIPPED)[1] ? ends(CLIPPED) : ends(0);
  const share = (value: number): number =>
    Math.max(0, Math.min(1, (value / 2 - low / 2) / (high / 2 - low / 2) || 0));
  return {
    name,
    range: [low, high],
    codes: Uint8Array.from(values, (value) =>
      Number.isNaN(value) ? NO_CODE : Math.round(OTHER_LEVELS * share(value)),
    ),
  };
}
