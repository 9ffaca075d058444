// `prepare: "auto"`: what kind of values a table holds, and the steps that suit them. docs/preparation.md has the
// rules and their reasons.
import { count, listNames } from "../core/format.ts";
import { Random } from "../core/random.ts";
import { median, quantile, sortedValues } from "../linalg/statistics.ts";
import type { FeatureOptions } from "../read/options.ts";
import { rowTotals } from "./features.ts";
import type { Input } from "./missing.ts";
import { moments } from "./moments.ts";
import type { Logarithm, PreparationStep } from "./table.ts";

/** The decisions look at up to `rows` random rows: fewer past `values` cells. Those on the whole table look at `cells`. */
const SAMPLE = { rows: 2000, leastRows: 400, values: 2_000_000, cells: 100_000 };
/** From this many columns, a table is taken for one assay: genes, words or pixels. */
const WIDE = 100;
/** Counts show in fewer columns too, down to this many, if the rows' totals differ by `DEPTHS` times. */
const LEAST_COUNTS = 10;
const DEPTHS = 2.5;
/** Ratings and logarithms stay below this. */
const LARGE = 50;
/** Above this many features, the leading components stand in for them. */
export const MOST_FEATURES = 50;
export const COMPONENTS = 30;
/** How many times wider than the narrow columns one must be, for units to differ. */
const UNEVEN = { spans: 3, wideSpans: 20, localWidths: 5 };
/** A gap between a column's values is wide from this many times the median one. */
const WIDE_GAP = 10;

/** A numeric input, and the values of the sampled rows, ascending. */
interface Sampled {
  input: Input;
  sorted: Float64Array;
}

/** The options that were decided on, and what no option can say. */
export interface Decisions {
  options: FeatureOptions;
  logarithms: Map<Input, Logarithm>;
  centresRows: boolean;
  /** Whether rows get length 1 again after the components are taken. */
  unitRows: boolean;
  steps: (PreparationStep & { what: string })[];
}

export function noDecisions(): Decisions {
  return { options: {}, logarithms: new Map(), centresRows: false, unitRows: false, steps: [] };
}

function take(
  made: Decisions,
  step: string,
  what: string,
  reason: string,
  options: FeatureOptions = {},
): void {
  Object.assign(made.options, options);
  made.steps.push({ step, reason, automatic: true, what });
}

/** How many times the greatest of `widths` is their lower quartile. */
function unevenness(widths: number[]): number {
  const sorted = Float64Array.from(widths).sort();
  return sorted[sorted.length - 1] / sorted[(sorted.length - 1) >> 2];
}

/** The span of the fullest stretch that has no wide gap. Gaps between groups do not stretch it. */
function localWidth(sorted: Float64Array): number {
  const gaps = sorted.subarray(1).map((value, at) => value / 2 - sorted[at] / 2);
  const wide = WIDE_GAP * median(gaps.filter((gap) => gap > 0));
  let fullest = sorted.subarray(0, 0);
  for (let from = 0, to = 1; to <= sorted.length; to++) {
    if (to < sorted.length && gaps[to - 1] <= wide) continue;
    if (to - from > fullest.length) fullest = sorted.subarray(from, to);
    from = to;
  }
  return spanOf(fullest) || spanOf(sorted);
}

function spanOf(sorted: Float64Array): number {
  return sorted[sorted.length - 1] / 2 - sorted[0] / 2;
}

function hasMixedUnits(columns: Float64Array[]): boolean {
  const spans = unevenness(columns.map(spanOf));
  if (columns.length > MOST_FEATURES) return spans > UNEVEN.wideSpans;
  return spans > UNEVEN.spans && unevenness(columns.map(localWidth)) > UNEVEN.localWidths;
}

/** The logarithm of a skewed measurement, if it takes away most of the skew. */
function logarithmFor({ input, sorted }: Sampled): Logarithm | null {
  const { skewness } = moments(sorted);
  const { least } = moments(input.column.values as Float64Array);
  if (least < 0 || !(skewness > 1) || new Set(sorted).size <= 10) return null;
  const offset = least > 0 ? 0 : quantile(sorted.subarray(sorted.lastIndexOf(0) + 1), 0.1);
  const logged = moments(sorted.map((value) => Math.log(offset + value)));
  return Math.abs(logged.skewness) < skewness / 2 ? { offset, floor: least / 100 } : null;
}

/** Whether the values are whole, go beyond flags and ratings, and add up to very different totals. */
function haveDepth(columns: Sampled[]): boolean {
  const isWhole = ({ sorted }: Sampled): boolean => sorted[0] >= 0 && sorted.every(Number.isInteger);
  const most = columns.reduce((top, { sorted }) => Math.max(top, sorted[sorted.length - 1]), 0);
  if (most <= (columns.length >= WIDE ? 1 : LARGE) || !columns.every(isWhole)) return false;
  const inputs = columns.map(({ input }) => input.column);
  const middles = columns.map(({ sorted }) => quantile(sorted, 0.5));
  const totals = sortedValues(rowTotals(inputs, middles));
  const varies = (sorted: Float64Array): boolean => quantile(sorted, 0.9) > DEPTHS * quantile(sorted, 0.1);
  // A column of incomes among ages and scores makes the totals by itself.
  const isLed = middles.some((middle) => 2 * middle > quantile(totals, 0.5));
  return (
    varies(totals) &&
    (columns.length >= WIDE ||
      (!isLed && columns.filter(({ sorted }) => varies(sorted)).length > 0.9 * columns.length))
  );
}

/** Counts, intensities and sparse rows. Gives whether the table is one of these. */
function decideAssay(made: Decisions, columns: Sampled[], asked: FeatureOptions): boolean {
  const hasDepth = columns.length >= LEAST_COUNTS && haveDepth(columns);
  if (!hasDepth && columns.length < WIDE) return false;
  const stride = Math.ceil((columns.length * columns[0].sorted.length) / SAMPLE.cells);
  const picked: number[] = [];
  for (const [at, { sorted }] of columns.entries())
    for (let row = at % stride; row < sorted.length; row += stride) picked.push(sorted[row]);
  const cells = new Float64Array(picked).sort();
  const negative = cells.findLastIndex((value) => value < 0) + 1;
  const positives = cells.subarray(cells.findLastIndex((value) => value <= 0) + 1);
  const zeros = negative > 0 ? 0 : 1 - positives.length / cells.length;
  const { skewness, most } = moments(cells);
  if (
    !(hasDepth && skewness > 2) &&
    !(columns.length >= WIDE && skewness > 3 && most > LARGE && negative < 0.3 * cells.length)
  ) {
    if (columns.length < WIDE) return false;
    made.unitRows = zeros > 0.5 && asked.distance === undefined;
    if (made.unitRows)
      take(made, "distance", "compared rows by their angle", "most cells are zero", { distance: "cosine" });
    return zeros > 0.5;
  }
  const areCounts = zeros > 0.1 || columns.length < WIDE;
  const reason = `the values look like ${areCounts ? "counts" : "intensities"}`;
  if (areCounts && !asked.normalise)
    take(made, "normalise", "scaled each row to the median total", reason, { normalise: "total" });
  if (asked.log !== undefined || asked.logColumns) return true;
  const logarithm = areCounts ? { offset: 1, floor: 0 } : { offset: 0, floor: quantile(positives, 0.05) };
  for (const { input } of columns) made.logarithms.set(input, logarithm);
  take(made, "log", "took logarithms", reason, { log: true });
  made.centresRows = asked.distance === undefined || asked.distance === "euclidean";
  if (made.centresRows) take(made, "centreRows", "centred each row", reason);
  return true;
}

/** Measurements in their own units. `isLogged` tells the columns that the user has logged. */
function decideMeasurements(
  made: Decisions,
  columns: Sampled[],
  asked: FeatureOptions,
  isLogged: (input: Input) => boolean,
): void {
  const seen = columns.map(({ input, sorted }) => (isLogged(input) ? sorted.map(Math.log1p) : sorted));
  const isMixed = hasMixedUnits(seen);
  const isSkewed =
    columns.length < WIDE &&
    seen.every((sorted) => sorted[0] >= 0) &&
    median(Float64Array.from(seen, (sorted) => moments(sorted).skewness)) > 2;
  // Angles and correlations between rows would change their meaning, and one logged column alone would vanish.
  if (!(isMixed || isSkewed) || asked.scale === "none" || (asked.distance ?? "euclidean") !== "euclidean")
    return;
  if (asked.log === undefined && !asked.logColumns) {
    for (const column of columns) {
      const logarithm = logarithmFor(column);
      if (logarithm) made.logarithms.set(column.input, logarithm);
    }
    const logColumns = Array.from(made.logarithms.keys(), ({ source }) => source.name);
    if (logColumns.length > 0)
      take(made, "log", `took logarithms of ${listNames(logColumns, 3)}`, "the values are skewed", {
        logColumns,
      });
  }
  const reason = isMixed ? "the columns' units differ" : "the values are skewed";
  if (!asked.scale) take(made, "scale", "standardised the columns", reason, { scale: "standard" });
}

/** Decides the steps on columns that `asked` leaves open, from the values alone. */
export function decide(
  inputs: Input[],
  asked: FeatureOptions,
  isLogged: (input: Input) => boolean,
): Decisions {
  const made = noDecisions();
  const rows = inputs[0].column.values.length;
  const size = Math.min(SAMPLE.rows, Math.max(SAMPLE.leastRows, Math.floor(SAMPLE.values / inputs.length)));
  const sample = rows > size ? new Random(0, "prepare").sample(rows, size) : null;
  const all = inputs.flatMap((input): Sampled[] => {
    const { kind, values } = input.column;
    if (kind === "text") return [];
    return [
      {
        input,
        sorted: sortedValues(sample ? new Float64Array(size).map((_, at) => values[sample[at]]) : values),
      },
    ];
  });
  const varying = all.filter(({ sorted }) => spanOf(sorted) > 0);
  const isAssay = decideAssay(made, varying, asked);
  if (!isAssay && varying.length > 0) decideMeasurements(made, varying, asked, isLogged);
  // A column that is constant in the sample follows the rest.
  const [shared] = isAssay ? made.logarithms.values() : [];
  if (shared) for (const { input } of all) made.logarithms.set(input, shared);
  return made;
}

/** Decides the steps on the whole matrix, once the number of features is known. */
export function decideComponents(
  made: Decisions,
  rows: number,
  features: number,
  asked: FeatureOptions,
): void {
  if (features > MOST_FEATURES && asked.components === undefined) {
    const components = Math.min(COMPONENTS, rows);
    const what = `kept ${components} principal components`;
    take(made, "components", what, `there are ${count(features)} features`, { components });
  }
}
