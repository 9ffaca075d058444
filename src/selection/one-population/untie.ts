// Removes the gaps that come from how values are recorded, and are no sign of clusters: between copies of a
// row, between the levels of a flag, rating or category, and between rounded values.
import type { Matrix } from "../../core/matrix.ts";
import { pickColumns } from "../../core/matrix.ts";
import type { Random } from "../../core/random.ts";
import { leadingDirections } from "../../linalg/pca.ts";
import { centre, combine, dot } from "../../linalg/vectors.ts";

/** Fewer distinct rows than this look much alike with clusters and without. */
export const LEAST_TESTED_ROWS = 20;
/** The longest scale of answers, from 0 to 10. */
const MOST_LEVELS = 11;
/** Independent columns leave out only rare combinations: they are expected in no more rows than this. */
const MOST_MISSING_ROWS = 10;

/** How often each value occurs, by rising value. Empty if no two are equal, which saves most of the time. */
function tally(column: Float64Array): Map<number, number> {
  const counts = new Map<number, number>();
  const sorted = column.slice().sort();
  if (!sorted.some((value, at) => at > 0 && value === sorted[at - 1])) return counts;
  for (const value of sorted) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** Renumbers levels by their rows' mean `scores`. Their names give no order, and a wrong one would hide a gap. */
function orderLevels(codes: Float64Array, levels: number, scores: Float64Array): Float64Array {
  const [sums, sizes] = [new Float64Array(levels), new Float64Array(levels)];
  for (const [row, code] of codes.entries()) {
    sums[code - 1] += scores[row];
    sizes[code - 1]++;
  }
  const order = [...sums.keys()].sort((a, b) => sums[a] / sizes[a] - sums[b] / sizes[b]);
  return codes.map((code) => order.indexOf(code - 1));
}

/** The flags from `first` on of which every row sets exactly one, as one column of codes; else null. */
function readCategory(
  columns: Float64Array[],
  first: number,
  scores: () => Float64Array,
): { codes: Float64Array; width: number } | null {
  const codes = new Float64Array(columns[first].length);
  let [unset, flagSquares] = [codes.length, 0];
  for (let width = 1; first + width <= columns.length; width++) {
    const flag = columns[first + width - 1];
    const [low, high, other] = tally(flag).keys();
    if (high === undefined || other !== undefined) return null;
    for (let row = 0; row < codes.length; row++) {
      if (flag[row] === low) continue;
      if (codes[row] > 0) return null;
      codes[row] = width;
      unset--;
    }
    flagSquares += squares(flag);
    if (unset > 0) continue;
    // The codes vary as much as the average flag.
    const ordered = orderLevels(codes, width, scores());
    const factor = Math.sqrt(flagSquares / width / squares(ordered));
    return { codes: ordered.map((code) => code * factor), width };
  }
  return null;
}

/** The sum of squares about the mean. */
function squares(column: Float64Array): number {
  const centred = centre(column.slice());
  return dot(centred, centred);
}

/** The columns that vary. The one-hot flags of a category exclude each other, so they become one column. */
function readColumns(matrix: Matrix): Float64Array[] {
  const varying = Array.from({ length: matrix.columns }, (_, at) => pickColumns(matrix, [at]).data).filter(
    (column) => column.some((value) => value !== column[0]),
  );
  let leading: Float64Array | undefined;
  const scores = (): Float64Array => {
    leading ??= leadingDirections(
      varying.map((column) => centre(column.slice())),
      1,
    )[0];
    return leading;
  };
  const columns: Float64Array[] = [];
  for (let at = 0; at < varying.length; ) {
    const category = readCategory(varying, at, scores);
    columns.push(category?.codes ?? varying[at]);
    at += category?.width ?? 1;
  }
  return columns;
}

/** Per row, the number of rows that would equal it if the columns were independent. */
function copiesByChance(columns: Float64Array[]): Float64Array {
  const { length } = columns[0];
  const copies = new Float64Array(length).fill(length);
  for (const column of columns) {
    const counts = tally(column);
    for (let row = 0; row < length; row++) copies[row] *= (counts.get(column[row]) ?? 1) / length;
  }
  return copies;
}

/**
 * Spreads equal values at random. Evenly spaced levels get room in proportion to their counts, so that
 * independent answers fill an even box. Other ties spread halfway to their neighbours, but not across a gap
 * over twice as wide as the one on their other side.
 */
function spreadTies(column: Float64Array, random: Random): Float64Array {
  const counts = tally(column);
  if (counts.size === 0) return column;
  const values = [...counts.keys()];
  const steps = values.slice(1).map((value, at) => value - values[at]);
  const isScale = values.length <= MOST_LEVELS && Math.max(...steps) < 1.001 * Math.min(...steps);
  const roomPerRow = Math.sqrt((12 * squares(column)) / column.length) / column.length;
  const rooms = new Map<number, { from: number; width: number }>();
  let filled = 0;
  for (const [at, value] of values.entries()) {
    const count = counts.get(value) as number;
    const [below, above] = [steps[at - 1] ?? steps[at], steps[at] ?? steps[at - 1]];
    const [down, up] = [Math.min(below, 2 * above) / 2, Math.min(above, 2 * below) / 2];
    if (isScale) rooms.set(value, { from: filled * roomPerRow, width: count * roomPerRow });
    else if (count > 1) rooms.set(value, { from: value - down, width: down + up });
    filled += count;
  }
  return column.map((value) => {
    const room = rooms.get(value);
    return room ? room.from + random.uniform() * room.width : value;
  });
}

/** The rows that count, in random order and centred. None if all rows are equal. */
export function untie(matrix: Matrix, random: Random): Float64Array[] {
  const columns = readColumns(matrix);
  if (columns.length === 0) return [];
  const all = [...random.sample(matrix.rows, matrix.rows)];
  // Equal rows, and no others, fall on the same place along a random direction.
  const places = combine(columns, (column) => random.normal() / Math.sqrt(squares(column)));
  const distinct = [...new Map(all.map((row) => [places[row], row])).values()];
  const chance = copiesByChance(columns);
  const sumOver = (rows: number[]): number => rows.reduce((sum, row) => sum + chance[row], 0);
  const areFew = distinct.length < LEAST_TESTED_ROWS;
  // A few repeated points are clusters as they stand, unless they are the combinations of independent answers.
  const arePoints = areFew && (columns.length === 1 || matrix.rows - sumOver(distinct) > MOST_MISSING_ROWS);
  // Equal rows count once, unless values are so few that chance repeats the average row.
  const rows = areFew || sumOver(all) >= matrix.rows ? all : distinct;
  const untied = columns.map((column) => {
    const values = new Float64Array(rows.map((row) => column[row]));
    return centre(arePoints ? values : spreadTies(values, random));
  });
  return rows.map((_, row) => new Float64Array(untied.map((column) => column[row])));
}
