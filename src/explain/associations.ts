// How the clusters go with what else is known of the rows. Annotations took no part in making them, so tests are fair.
import { once } from "../core/once.ts";
import { type Labels, NO_CLUSTER } from "../core/partition.ts";
import { quantile, rankInPlace, sortedValues, sum } from "../linalg/statistics.ts";
import type { Annotation, Survival } from "./annotations.ts";
import type { Simulation } from "./fisher.ts";
import { type SurvivalCurve, sortFollowUp, survivalCurves, testLogRank } from "./log-rank.ts";
import { adjust, LEAST_EXPECTED, type Test, testCrossTable, testRanks } from "./significance.ts";

/** The answer's simulated p-values are finer than those of the other cuts, which are many. */
const SIMULATIONS = { answer: { draws: 9999, hits: 500 }, other: { draws: 999, hits: 10 } };
/** Where most of a column is one value, its others are counted in so many ranges. */
const RANGES = 3;

/** A cluster's values of a numeric annotation. */
export interface NumberSummary {
  rows: number;
  mean: number | null;
  /** The lower quartile, the median and the upper quartile. */
  quartiles: number[] | null;
}

export interface AdjustedTest extends Test {
  /** `p` by Benjamini and Hochberg, among the annotations at one k. A `rough` one is first raised to a safe one. */
  adjusted: number | null;
}

/** One annotation against the answer. */
export interface Association extends AdjustedTest {
  name: string;
  /** Of categories: their levels, commonest first, and per cluster its rows of each. */
  levels?: string[];
  counts?: number[][];
  /** Of numbers, per cluster. */
  summaries?: NumberSummary[];
  /** Whether those numbers are dates, as days since 1 January 1970. */
  dates?: boolean;
  /** Of survival, per cluster. */
  curves?: SurvivalCurve[];
  /** The same test of the cut at each k from 2 to Kmax, and of any finer answer or level. */
  readonly byK: ({ k: number } & AdjustedTest)[];
}

function crossTable(codes: Int32Array, levels: number, labels: Labels, k: number): number[][] {
  const counts = new Uint32Array(k * levels);
  for (let row = 0; row < codes.length; row++)
    if (codes[row] >= 0 && labels[row] < k) counts[labels[row] * levels + codes[row]]++;
  return Array.from({ length: k }, (_, cluster) => [
    ...counts.subarray(cluster * levels, (cluster + 1) * levels),
  ]);
}

function summarise(values: Float64Array, labels: Labels, k: number): NumberSummary[] {
  const own = Array.from({ length: k }, (): number[] => []);
  for (let row = 0; row < values.length; row++) own[labels[row]]?.push(values[row]);
  return own.map((list) => {
    const sorted = sortedValues(Float64Array.from(list));
    const rows = sorted.length;
    if (rows === 0) return { rows, mean: null, quartiles: null };
    const mean = sorted.reduce((sum, value) => sum + value / rows, 0);
    return { rows, mean, quartiles: [0.25, 0.5, 0.75].map((share) => quantile(sorted, share)) };
  });
}

/** Per row, its rank among those that take part, or 0. */
function rankRows(values: Float64Array, labels: Labels): Float64Array {
  const takesPart = (value: number, row: number): boolean =>
    !Number.isNaN(value) && labels[row] !== NO_CLUSTER;
  const ranks = values.filter(takesPart);
  rankInPlace(ranks);
  let next = 0;
  return values.map((value, row) => (takesPart(value, row) ? ranks[next++] : 0));
}

/** A cut into `k` clusters. Rows with the label `NO_CLUSTER` take no part. */
export interface Cut {
  labels: Labels;
  k: number;
}

/** An annotation, ready for any cut that leaves out the same rows. */
interface Comparison {
  test(cut: Cut, simulation: Simulation): Test & { safe?: number };
  describe(cut: Cut): Pick<Association, "levels" | "counts" | "summaries" | "curves">;
}

function compareLevels(levels: string[], codes: Int32Array): Comparison {
  const countsOf = ({ labels, k }: Cut): number[][] => crossTable(codes, levels.length, labels, k);
  return {
    test: (cut, simulation) => testCrossTable(countsOf(cut), simulation),
    describe: (cut) => ({ levels, counts: countsOf(cut) }),
  };
}

/** Where over half of `ranks` are equal, their rank. It is Boyer and Moore's vote, which needs no sorting. */
function leadingRank(ranks: Float64Array): number {
  let [leader, lead] = [0, 0];
  for (const rank of ranks) {
    if (lead === 0) leader = rank;
    lead += rank === leader ? 1 : -1;
  }
  return leader;
}

/** Where most rows share one rank: per row 0 for that, its range among the others from 1, or −1 for no rank. */
function rangesOf(ranks: Float64Array): Int32Array | null {
  const ranked = ranks.filter(Boolean);
  const usual = leadingRank(ranked);
  const others = ranked.filter((rank) => rank !== usual);
  if (2 * others.length >= ranked.length) return null;
  others.sort();
  const borders = Array.from({ length: RANGES - 1 }, (_, at) => quantile(others, (at + 1) / RANGES));
  return Int32Array.from(ranks, (rank) =>
    rank === 0 ? -1 : rank === usual ? 0 : 1 + borders.filter((border) => rank > border).length,
  );
}

/** Numbers that are mostly one value, such as zero, are as sparse in a small cluster as a rare level is. */
function compareNumbers(values: Float64Array, answer: Cut): Comparison {
  const ranks = rankRows(values, answer.labels);
  const ranges = rangesOf(ranks);
  return {
    test({ labels, k }, simulation) {
      const ranked = testRanks(ranks, labels, k);
      if (!ranges || !ranked.test) return ranked;
      const counts = crossTable(ranges, RANGES + 1, labels, k);
      const sizes = counts.map(sum).filter(Boolean);
      const unusual = 1 - sum(counts.map(([usual]) => usual)) / sum(sizes);
      if (Math.min(...sizes) * unusual >= LEAST_EXPECTED) return ranked;
      return { ...testCrossTable(counts, simulation), effect: ranked.effect };
    },
    describe: ({ labels, k }) => ({ summaries: summarise(values, labels, k) }),
  };
}

function compareSurvival({ times, seen }: Survival, answer: Cut): Comparison {
  const followUp = sortFollowUp(times, seen, answer.labels);
  return {
    test: ({ labels, k }) => testLogRank(followUp, labels, k),
    describe: ({ labels, k }) => ({ curves: survivalCurves(followUp, labels, k) }),
  };
}

/**
 * Each annotation against the `answer`, and against the `cuts` at every k, which leave out the same rows. Unless it is
 * `thorough`, a large cross-table is simulated fewer times.
 */
export function associate(
  annotations: (Annotation | Survival)[],
  answer: Cut,
  cuts: Cut[],
  seed: number,
  thorough = false,
): Association[] {
  const comparisons = annotations.map((each) => {
    if ("times" in each) return compareSurvival(each, answer);
    return "codes" in each ? compareLevels(each.levels, each.codes) : compareNumbers(each.values, answer);
  });
  const testAll = (cut: Cut, simulation: Omit<Simulation, "seed">): AdjustedTest[] => {
    const tests = comparisons.map(({ test }) => test(cut, { ...simulation, seed, thorough }));
    const adjusted = adjust(tests.map(({ p, safe }) => safe ?? p));
    return tests.map(({ test, p, safe: _, ...rest }, at) => ({ test, p, adjusted: adjusted[at], ...rest }));
  };
  const own = testAll(answer, SIMULATIONS.answer);
  // The terminal shows none of these.
  const byK = once(() =>
    cuts.map((cut) => (cut.labels === answer.labels ? own : testAll(cut, SIMULATIONS.other))),
  );
  return annotations.map((annotation, at) => ({
    name: annotation.name,
    ...("dates" in annotation && { dates: true }),
    ...own[at],
    ...comparisons[at].describe(answer),
    get byK() {
      return cuts.map((cut, place) => ({ k: cut.k, ...byK()[place][at] }));
    },
  }));
}

/** The strongest first. A simulated p-value goes only so low, so below that the effect decides. */
export function byStrength(associations: Association[]): Association[] {
  const least = 1 / (SIMULATIONS.answer.draws + 1);
  const chance = ({ p, adjusted, rough }: Association): number =>
    Math.max(least, (rough ? adjusted : p) ?? 2);
  return associations.toSorted((a, b) => chance(a) - chance(b) || Number(b.effect) - Number(a.effect));
}
