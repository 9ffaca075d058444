// Survival by cluster: the log-rank test, and Kaplan and Meier's curves.
import { type Labels, NO_CLUSTER } from "../core/partition.ts";
import { chiSquaredTail } from "../linalg/chi-squared.ts";
import { meanOf, sum } from "../linalg/statistics.ts";
import { NO_TEST, type Test } from "./significance.ts";

/** Times that differ by this share of their mean differ by rounding, and are tied, as in R's survival package. */
const TIE = Math.sqrt(Number.EPSILON);
/** The test is rough where a cluster's even share of the events is below this. */
const LEAST_EVENTS = 10;
/** A curve with more times than this keeps only those at which it has moved by one part in so many. */
const CURVE_POINTS = 250;

/** The rows that have a time and an event, by rising time. */
export interface FollowUp {
  rows: Uint32Array;
  /** Per one of those, 1 for an event. */
  events: Uint8Array;
  /** The distinct times, and where each one's rows end. */
  times: number[];
  ends: number[];
}

/** A cluster's Kaplan-Meier curve. */
export interface SurvivalCurve {
  rows: number;
  events: number;
  /** When `survival` reaches a half; null if it does not. */
  median: number | null;
  /** Per time: the rows still followed, the estimated share with no event yet, and how many were censored then. */
  points: { time: number; atRisk: number; survival: number; censored: number }[];
}

export function sortFollowUp(times: Float64Array, seen: Float64Array, labels: Labels): FollowUp {
  const rows = Uint32Array.from(times.keys())
    .filter((row) => !Number.isNaN(times[row] + seen[row]) && labels[row] !== NO_CLUSTER)
    .sort((a, b) => times[a] - times[b]);
  const sorted = Float64Array.from(rows, (row) => times[row]);
  const tie = TIE * meanOf(sorted.filter((time, at) => time !== sorted[at - 1]).map(Math.abs));
  const ends = [...sorted.keys()].filter((at) => !(sorted[at + 1] - sorted[at] <= tie)).map((at) => at + 1);
  const events = Uint8Array.from(rows, (row) => seen[row]);
  return { rows, events, times: ends.map((_, at) => sorted[ends[at - 1] ?? 0]), ends };
}

function sizesOf({ rows }: FollowUp, labels: Labels, k: number): Float64Array {
  const sizes = new Float64Array(k);
  for (const row of rows) sizes[labels[row]]++;
  return sizes;
}

/** Per cluster, its events and those expected of it. Per two, the covariance of the differences, with its sign changed. */
function countEvents(followUp: FollowUp, labels: Labels, k: number) {
  const { rows, events, ends } = followUp;
  const atRisk = sizesOf(followUp, labels, k);
  const [observed, expected, exposure] = [0, 1, 2].map(() => new Float64Array(k));
  const shared = Array.from({ length: k }, () => new Float64Array(k));
  let [start, hazard] = [0, 0];
  for (const end of ends) {
    const left = rows.length - start;
    let count = 0;
    for (let at = start; at < end; at++) count += events[at];
    hazard += count / left;
    const weight = (count * (left - count)) / (left * left * Math.max(1, left - 1));
    if (weight > 0)
      for (let cluster = 0; cluster < k; cluster++) exposure[cluster] += weight * atRisk[cluster];
    // A row that leaves adds what it has shared with each cluster so far, which spares a sum over all pairs per time.
    for (; start < end; start++) {
      const own = labels[rows[start]];
      observed[own] += events[start];
      expected[own] += hazard;
      atRisk[own]--;
      for (let cluster = 0; cluster < k; cluster++) shared[own][cluster] += exposure[cluster];
    }
  }
  return { observed, expected, shared };
}

/**
 * The differences' quadratic form in the inverse of their covariance, and its rank. The covariance's rows add up to 0, so
 * clusters are eliminated with no subtraction on its diagonal.
 */
function quadraticForm(
  differences: Float64Array,
  shared: Float64Array[],
): [statistic: number, freedom: number] {
  let [statistic, freedom] = [0, 0];
  for (const [own, links] of shared.entries()) {
    const variance = sum(links.subarray(own + 1));
    if (variance === 0) continue;
    statistic += differences[own] ** 2 / variance;
    freedom++;
    for (let other = own + 1; other < links.length; other++) {
      const share = links[other] / variance;
      differences[other] += share * differences[own];
      for (let third = other + 1; third < links.length; third++) shared[other][third] += share * links[third];
    }
  }
  return [statistic, freedom];
}

/** The p-value of the Poisson likelihood ratio, with Williams's correction. One early event cannot rule it. */
function likelihoodRatio(
  observed: Float64Array,
  expected: Float64Array,
  fewest: number,
  freedom: number,
): number {
  const deviance =
    2 * sum(observed.map((count, at) => (count > 0 ? count * Math.log(count / expected[at]) : 0)));
  return chiSquaredTail(deviance / (1 + 1 / (6 * Math.max(1, fewest))), freedom);
}

/** `safe` is `p`, or where that is rough, one that holds for small clusters too. */
export function testLogRank(followUp: FollowUp, labels: Labels, k: number): Test & { safe?: number } {
  const { observed, expected, shared } = countEvents(followUp, labels, k);
  const [statistic, freedom] = quadraticForm(
    observed.map((count, at) => count - expected[at]),
    shared,
  );
  if (freedom === 0) return NO_TEST;
  const [events, p] = [sum(observed), chiSquaredTail(statistic, freedom)];
  const test: Test = { test: "log-rank", p, effect: -Math.expm1(-statistic / events) };
  const fewest = (Math.min(...sizesOf(followUp, labels, k).filter(Boolean)) * events) / followUp.rows.length;
  if (fewest >= LEAST_EVENTS) return test;
  return { ...test, rough: true, safe: Math.max(p, likelihoodRatio(observed, expected, fewest, freedom)) };
}

/** Where the curve rests at exactly a half, the middle of that stretch, as in R. */
function medianOf(points: SurvivalCurve["points"]): number | null {
  const reached = points.find(({ survival }) => survival < 0.5 + TIE);
  const passed = points.find(({ survival }) => survival < 0.5 - TIE) ?? reached;
  return reached && passed ? (reached.time + passed.time) / 2 : null;
}

function thin(points: SurvivalCurve["points"]): SurvivalCurve["points"] {
  if (points.length <= CURVE_POINTS) return points;
  const span = points[points.length - 1].time - points[0].time;
  const kept = [points[0]];
  for (const point of points.slice(1, -1)) {
    const last = kept[kept.length - 1];
    if (Math.max(last.survival - point.survival, (point.time - last.time) / span) >= 1 / CURVE_POINTS)
      kept.push(point);
  }
  return [...kept, points[points.length - 1]];
}

export function survivalCurves(followUp: FollowUp, labels: Labels, k: number): SurvivalCurve[] {
  const { rows, events, times, ends } = followUp;
  const curves = Array.from(sizesOf(followUp, labels, k), (size) => ({
    rows: size,
    events: 0,
    left: size,
    points: [] as SurvivalCurve["points"],
  }));
  for (const [step, time] of times.entries()) {
    // Rows that are censored at a time were still at risk at its events.
    for (const kind of [1, 0]) {
      for (let at = ends[step - 1] ?? 0; at < ends[step]; at++) {
        if (events[at] !== kind) continue;
        const curve = curves[labels[rows[at]]];
        const last = curve.points.at(-1);
        const point =
          last?.time === time
            ? last
            : { time, atRisk: curve.left, survival: last?.survival ?? 1, censored: 0 };
        if (point !== last) curve.points.push(point);
        point.survival *= 1 - kind / curve.left--;
        point.censored += 1 - kind;
        curve.events += kind;
      }
    }
  }
  return curves.map(({ rows, events, points }) => ({
    rows,
    events,
    median: medianOf(points),
    points: thin(points),
  }));
}
