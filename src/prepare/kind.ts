// `prepare: "auto"`: what kind of values a table holds, and what suits them. docs/preparation.md has the reasons.
import { median, quantile, sortedValues } from "../linalg/statistics.ts";
import { moments } from "./moments.ts";
import { gapsOf, groupsOf, isLumpy, type Sampled, spanOf, spreadWithin } from "./sample.ts";

/** From this many columns, a table is taken for one assay: genes, words or pixels. */
export const WIDE = 100;
/** Above this many features, the leading components stand in for them. */
export const MOST_FEATURES = 50;
export const COMPONENTS = 30;
/** Counts show in fewer columns too, down to this many, if the rows' totals differ by `DEPTHS` times. */
const LEAST_COUNTS = 10;
const DEPTHS = 2.5;
/** This share of a column of counts may be negative or not whole, and a tenth of it of a table, so that one cell decides nothing. */
const STRAY = 0.02;
/** Ratings and logarithms stay below this. */
const LARGE = 50;
/** What is judged of the whole table is judged on so many cells. */
const CELLS = 100_000;
/** How many times wider than the narrow columns one must be, for units to differ; and for them to differ `plainly`, or `perhaps`. */
const UNEVEN = { spans: 3, wideSpans: 20, localWidths: 5, plainly: 20, perhaps: 1.5 };
/** The share of a column's values that are its largest. */
const TOP = 0.2;
/** A gap between a column's values is wide from this many times the median one. */
const WIDE_GAP = 10;
/** In an assay, the commoner features are over so many times as plentiful as the rarer. */
const ABUNDANCES = 10;
/** A cytometer's channel has this share of values below zero, reaches so many times their size, and is so many times `wider` there. */
const CHANNEL = { negative: 0.02, reach: 25, wider: 3, name: /\bCD\d|^[FS]SC\b|\d{2,3}\)?Di\b/i };

export interface Treatment {
  reason: string;
  /** Whether rows are scaled to one total, centred, or compared by their angle. */
  normalises?: boolean;
  centres?: boolean;
  angles?: boolean;
  /** One logarithm for all columns, one of its own for `each` that is skewed, or the inverse hyperbolic sine. */
  log?: "counts" | "intensities" | "sizes" | "each" | "arcsinh";
  scales?: boolean;
  /** Whether single columns may be rescaled. */
  balances?: boolean;
}

export type Kind =
  | "counts"
  | "depths"
  | "intensities"
  | "sizes"
  | "sparse"
  | "cytometry"
  | "shares"
  | "mixed"
  | "skewed"
  | "unlogged"
  | "plain";

export const KINDS: Record<Kind, Treatment> = {
  counts: { reason: "the values look like counts", normalises: true, log: "counts", centres: true },
  depths: {
    reason: "the values look like counts, taken at several depths",
    normalises: true,
    log: "counts",
    centres: true,
  },
  intensities: { reason: "the values look like intensities", log: "intensities", centres: true },
  sizes: { reason: "the rows' totals fall into groups", log: "sizes" },
  sparse: { reason: "most cells are zero", angles: true },
  cytometry: { reason: "the values look like a cytometer's", log: "arcsinh", scales: true, balances: true },
  shares: { reason: "the values are shares of a whole" },
  mixed: { reason: "the columns' units differ", log: "each", scales: true, balances: true },
  skewed: { reason: "the values are skewed", log: "each", scales: true, balances: true },
  unlogged: { reason: "the columns' units differ", scales: true, balances: true },
  plain: { reason: "the columns look to be in one unit", balances: true },
};

/** How many times the greatest of `widths`, or of `others`, is the lower quartile of `widths`. */
function unevenness(widths: number[], others = widths): number {
  const sorted = Float64Array.from(widths).sort();
  return others.reduce((a, b) => Math.max(a, b)) / sorted[(sorted.length - 1) >> 2];
}

/** The span of the fullest stretch that has no wide gap. Gaps between groups do not stretch it. */
function localWidth(sorted: Float64Array): number {
  const gaps = gapsOf(sorted);
  const wide = WIDE_GAP * median(gaps.filter((gap) => gap > 0));
  let fullest = sorted.subarray(0, 0);
  for (let from = 0, to = 1; to <= sorted.length; to++) {
    if (to < sorted.length && gaps[to - 1] <= wide) continue;
    if (to - from > fullest.length) fullest = sorted.subarray(from, to);
    from = to;
  }
  return spanOf(fullest) || spanOf(sorted);
}

function hasMixedUnits(columns: Float64Array[]): boolean {
  const spans = unevenness(columns.map(spanOf));
  if (columns.length > MOST_FEATURES) return spans > UNEVEN.wideSpans;
  if (!(spans > UNEVEN.spans)) return false;
  const widths = columns.map(localWidth);
  // Where most amounts are small, the fullest stretch is narrow in any unit. That of the largest amounts is not.
  const tops = columns.map((sorted) => localWidth(sorted.subarray(Math.floor((1 - TOP) * sorted.length))));
  return unevenness(widths) > UNEVEN.localWidths || unevenness(widths, tops) > UNEVEN.plainly;
}

/** The rows' totals, ascending, with a column's median for a missing value. */
function totalsOf(columns: Sampled[]): Float64Array {
  const totals = new Float64Array(columns[0].values.length);
  for (const { values, sorted } of columns) {
    const middle = quantile(sorted, 0.5);
    for (let row = 0; row < totals.length; row++)
      totals[row] += Number.isNaN(values[row]) ? middle : values[row];
  }
  return totals.sort();
}

/** Cells from all over the table, ascending. */
export function cellsOf(columns: Sampled[]): Float64Array {
  const stride = Math.ceil((columns.length * columns[0].sorted.length) / CELLS);
  const picked: number[] = [];
  for (const [at, { sorted }] of columns.entries())
    for (let row = at % stride; row < sorted.length; row += stride) picked.push(sorted[row]);
  return new Float64Array(picked).sort();
}

/** Whether the values are whole, go beyond flags and ratings, and add up to very different totals. */
export function haveDepth(columns: Sampled[]): boolean {
  const isWhole = ({ sorted }: Sampled): boolean =>
    sorted.filter((value) => value < 0 || value % 1 !== 0).length <= STRAY * sorted.length;
  const most = columns.reduce((top, { sorted }) => Math.max(top, sorted[sorted.length - 1]), 0);
  if (
    columns.length < LEAST_COUNTS ||
    most <= (columns.length >= WIDE ? 1 : LARGE) ||
    !columns.every(isWhole)
  )
    return false;
  const totals = totalsOf(columns);
  const varies = (sorted: Float64Array): boolean => quantile(sorted, 0.9) > DEPTHS * quantile(sorted, 0.1);
  // A column of incomes among ages and scores makes the totals by itself.
  const isLed = columns.some(({ sorted }) => 2 * quantile(sorted, 0.5) > quantile(totals, 0.5));
  return (
    varies(totals) &&
    (columns.length >= WIDE ||
      (!isLed && columns.filter(({ sorted }) => varies(sorted)).length > 0.9 * columns.length))
  );
}

/** Counts, intensities and sparse rows. */
function assayKinds(columns: Sampled[]): Kind[] | null {
  const [hasDepth, isWide] = [haveDepth(columns), columns.length >= WIDE];
  if (!hasDepth && !isWide) return null;
  const cells = cellsOf(columns);
  const negative = cells.findLastIndex((value) => value < 0) + 1;
  const zeros = negative > (STRAY / 10) * cells.length ? 0 : (cells.lastIndexOf(0) + 1) / cells.length;
  const { skewness, most } = moments(cells);
  if (
    !(hasDepth && skewness > 2) &&
    !(isWide && skewness > 3 && most > LARGE && negative < 0.3 * cells.length)
  )
    return isWide && zeros > 0.5 ? ["sparse"] : null;
  const kind = zeros > 0.1 || !isWide ? "counts" : "intensities";
  if (
    groupsOf(
      totalsOf(columns)
        .filter((total) => total > 0)
        .map((total) => Math.log(total)),
    ).length < 2
  )
    return [kind];
  // Cells that were sequenced in two runs have two depths, and those are no groups of interest.
  if (zeros > 0.1) return ["depths"];
  const means = sortedValues(Float64Array.from(columns, ({ sorted }) => moments(sorted).mean));
  return quantile(means, 0.9) > ABUNDANCES * quantile(means, 0.1) ? [kind, "sizes"] : ["sizes", kind];
}

/** The size of a column's values below zero, where they are the noise of an instrument whose signals are far larger. */
export function noiseOf({ sorted }: Sampled): number {
  const negative = sorted.subarray(0, sorted.findLastIndex((value) => value < 0) + 1);
  const noise = negative.length > CHANNEL.negative * sorted.length ? -quantile(negative, 0.32) : 0;
  if (!(noise > 0 && quantile(sorted, 0.99) > CHANNEL.reach * noise)) return 0;
  // Groups that lie far from one at zero are no wider than it is. A signal's spread grows with its size.
  const bright = groupsOf(sorted.filter((value) => value > (CHANNEL.reach / 2) * noise));
  return spreadWithin(bright) > CHANNEL.wider * noise && !bright.some(isLumpy) ? noise : 0;
}

function isCytometry(columns: Sampled[], names: string[]): boolean {
  // A mass cytometer's noise is clipped at zero, so there the names must tell.
  const isChannel = (column: Sampled, at: number): boolean =>
    quantile(column.sorted, 0.99) > LARGE &&
    (noiseOf(column) > 0 ||
      (column.sorted[0] === 0 && moments(column.sorted).skewness > 1 && CHANNEL.name.test(names[at])));
  return columns.filter(isChannel).length >= Math.max(2, columns.length / 3);
}

/** Whether the rows add up to one total, or are shares of which some are not given. */
function areShares(columns: Sampled[]): boolean {
  if (columns.length < 3 || columns.some(({ sorted }) => sorted[0] < 0)) return false;
  const totals = totalsOf(columns);
  const [low, high] = [quantile(totals, 0.25), quantile(totals, 0.75)];
  // One part that is nearly all of the whole would hide the others.
  const isLed = columns.some(({ sorted }) => 2 * quantile(sorted, 0.5) > high);
  return !isLed && (high < 1.01 * low || Math.abs(quantile(totals, 0.95) - 1) < 0.01);
}

/** The likeliest kind of some measurements, and then the others that are plausible. `areLogged` is whether the user logs them all. */
export function kindsOf(all: Sampled[], names: string[], areLogged: boolean): Kind[] {
  const varies = (_: unknown, at: number): boolean => spanOf(all[at].sorted) > 0;
  const columns = all.filter(varies);
  if (columns.length === 0) return ["plain"];
  const assay = assayKinds(columns);
  if (assay) return assay;
  const isNarrow = columns.length < WIDE;
  if (isNarrow && !areLogged && isCytometry(columns, names.filter(varies))) return ["cytometry", "unlogged"];
  if (isNarrow && areShares(columns)) return ["shares", "unlogged"];
  const seen = columns.map(({ sorted }) => (areLogged ? sorted.map(Math.log1p) : sorted));
  const summaries = seen.map(moments);
  const deviations = summaries.map(({ deviation }) => deviation);
  const apart = deviations.reduce((a, b) => Math.max(a, b)) / deviations.reduce((a, b) => Math.min(a, b));
  const areSkewed = summaries.filter(({ least, skewness }) => least >= 0 && skewness > 1).length;
  const others: Kind[] = [
    ...(areSkewed > 0 ? ["unlogged" as const] : []),
    ...(apart < UNEVEN.plainly ? ["plain" as const] : []),
  ];
  if (hasMixedUnits(seen)) return ["mixed", ...others];
  const isSkewed =
    isNarrow &&
    seen.every((sorted) => sorted[0] >= 0) &&
    median(Float64Array.from(summaries, ({ skewness }) => skewness)) > 2;
  if (isSkewed) return ["skewed", ...others];
  return apart > UNEVEN.perhaps || areSkewed > 0 ? ["plain", "mixed"] : ["plain"];
}
