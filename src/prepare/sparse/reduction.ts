// A recipe, taken on all the rows of a sparse matrix. Normalising and ln(1 + x) leave zeros as they are, and centring is
// linear, so it goes into the weights of the components.
import type { Matrix } from "../../core/matrix.ts";
import { type Banded, inBands, type Reduced, type Reduction } from "../../linalg/sparse.ts";
import { meanOf } from "../../linalg/statistics.ts";
import { dot } from "../../linalg/vectors.ts";
import type { FrameColumn } from "../../read/frame.ts";
import { axesOf } from "../steps/components.ts";
import { flatRows } from "../steps/distance.ts";
import type { Fitted } from "../steps/list.ts";
import type { Logarithm } from "../steps/log.ts";
import type { Recipe, Table } from "../table.ts";
import type { SampledColumns } from "./densify.ts";

/** The steps that it can take before the components. No cell is missing, so two have nothing to do. */
const SPARSE_STEPS = ["means", "normalise", "log", "select", "impute", "distance", "centreRows"];

/** Whether it is log2(1 + x). */
export function keepsZero(logarithm: Logarithm | null): boolean {
  return (
    logarithm === true ||
    (logarithm !== null && "offset" in logarithm && logarithm.offset === 1 && logarithm.floor === 0)
  );
}

/** The tasks that repeat a recipe whose inputs are these `sources`; null if that would fill the matrix. */
export function planReduction(
  { steps, encodings }: Recipe,
  sources: FrameColumn[],
  { matrix, placeOf, excluded }: SampledColumns,
): Banded<Reduction> | null {
  const fitted = <Name extends Fitted["step"]>(name: Name) =>
    steps.find((own): own is Extract<Fitted, { step: Name }> => own.step === name);
  const [normalise, log, distance, components] = [
    fitted("normalise"),
    fitted("log"),
    fitted("distance"),
    fitted("components"),
  ];
  const kept = [...(fitted("select")?.kept ?? sources.keys())];
  const counted = new Set(normalise?.counted);
  const isSparse =
    components &&
    steps.slice(0, steps.indexOf(components)).every(({ step }) => SPARSE_STEPS.includes(step)) &&
    sources.every((source, at) => placeOf.has(source) && Object.keys(encodings[at]).length === 0) &&
    kept.every((at) => (!log || keepsZero(log.logarithms[at])) && (!normalise || counted.has(at))) &&
    (!distance || distance.distance === "cosine");
  if (!isSparse) return null;

  const isCounted = new Uint8Array(matrix.columns).fill(
    +sources.some(({ role }, at) => role === "rest" && counted.has(at)),
  );
  for (const column of [...excluded, ...placeOf.values()]) if (column !== undefined) isCounted[column] = 0;
  const featureOf = new Int32Array(matrix.columns).fill(-1);
  for (const at of counted)
    if (sources[at].role !== "rest") isCounted[placeOf.get(sources[at]) as number] = 1;
  for (const [feature, at] of kept.entries()) featureOf[placeOf.get(sources[at]) as number] = feature;

  const { centre, axes } = axesOf(components);
  const origin = new Float64Array(8 * Math.ceil(axes.length / 8));
  const weights = new Float64Array(kept.length * origin.length);
  // The recipe's logarithm has the base 2, which a length of 1 takes away.
  const unit = log && !distance ? Math.LN2 : 1;
  for (const [at, axis] of axes.entries()) {
    const middle = fitted("centreRows") ? meanOf(axis) : 0;
    for (const [feature, weight] of axis.entries())
      weights[feature * origin.length + at] = (weight - middle) / unit;
    origin[at] = -dot(axis, centre);
  }
  const scaling = { total: normalise?.total ?? 0, logs: Boolean(log) };
  return inBands(matrix, { ...scaling, featureOf, isCounted, isAngular: Boolean(distance), weights, origin });
}

/** A table with what its `reduction` gave, and its rows' scores on so many components. */
export function withBands(
  { reduction, ...table }: Table,
  bands: Reduced[],
  columns: number,
): [Table, Matrix] {
  const { total, isAngular, origin } = (reduction as Banded<Reduction>).shared;
  const { rows } = table;
  const [data, factors] = [new Float64Array(rows * columns), new Float64Array(rows)];
  for (const {
    scores,
    factors: own,
    features: { first },
  } of bands) {
    factors.set(own, first);
    for (let from = 0, to = first * columns; from < scores.length; from += origin.length)
      for (let at = 0; at < columns; at++) data[to++] = scores[from + at];
  }
  const empty = isAngular ? bands.flatMap((band) => band.empty) : [];
  const messages =
    empty.length > 0
      ? [...table.messages, flatRows("cosine", empty.length, `row ${empty[0] + 1}`)]
      : table.messages;
  const sparse = { bands: bands.map(({ features }) => features), ...(total > 0 && { factors }) };
  return [
    { ...table, messages, sparse },
    { data, rows, columns },
  ];
}
