// How the clusters go with what else is known of the rows. Annotations took no part in making them, so tests are fair.
import { encodeLabels, UNSEEN } from "../core/partition.ts";
import { quantile, rankInPlace, sortedValues } from "../linalg/statistics.ts";
import type { Table } from "../prepare/table.ts";
import { namesClass } from "../read/keys.ts";
import type { Column } from "../read/values.ts";
import { adjust, type Test, testCrossTable, testRanks } from "./significance.ts";

/** Text with more levels than this, or than half its rows, is names or free text. */
const MOST_LEVELS = 200;
/** So few whole numbers, each on this many rows on average, are codes. */
const CODES = { most: 10, rowsEach: 4 };
/** A table from which a few columns were picked may have thousands of others. */
const MOST_ANNOTATIONS = 200;

/** An annotation as it is tested: per row its level's index or −1, or its number or NaN. */
export type Annotation = { name: string } & (
  | { levels: string[]; codes: Int32Array }
  | { values: Float64Array }
);

/** A cluster's values of a numeric annotation. */
export interface NumberSummary {
  rows: number;
  mean: number | null;
  /** The lower quartile, the median and the upper quartile. */
  quartiles: number[] | null;
}

export interface AdjustedTest extends Test {
  /** `p` by Benjamini and Hochberg, among the annotations at one k. */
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
  /** The same test of the cut at each k from 2. */
  byK: ({ k: number } & AdjustedTest)[];
}

function toAnnotation({ name, kind, values }: Column): Annotation[] {
  if (kind === "number" && !(namesClass({ name }) && values.every((value) => !(value % 1)))) {
    const codes = new Set<number>();
    const isCode = (value: number): boolean =>
      Number.isNaN(value) || (Number.isInteger(value) && codes.add(value).size <= CODES.most);
    if (!values.every(isCode) || codes.size > Math.max(2, values.length / CODES.rowsEach))
      return [{ name, values }];
  }
  const { codes, values: found } = encodeLabels(values);
  if (found.length < 2 || found.length > Math.min(MOST_LEVELS, Math.max(2, values.length / 2))) return [];
  const sizes = found.map(() => 0);
  for (const code of codes) if (code >= 0) sizes[code]++;
  const order = [...found.keys()].sort((a, b) => sizes[b] - sizes[a]);
  const places = found.map((_, code) => order.indexOf(code));
  return [
    {
      name,
      levels: order.map((code) => String(found[code])),
      codes: codes.map((code) => places[code] ?? -1),
    },
  ];
}

/** The columns beside the features that can be compared between clusters, the known classes first. */
export function annotationsOf({ others, truth, recipe }: Table): Annotation[] {
  const name = recipe.settings.truth ?? "truth";
  const classes = truth?.map((label) =>
    label === null || label === undefined || Number.isNaN(label) ? null : String(label),
  );
  const rest = others.filter((column) => !classes || column.name !== name).slice(0, MOST_ANNOTATIONS);
  return [
    ...(classes ? toAnnotation({ name, kind: "text", values: classes }) : []),
    ...rest.flatMap(toAnnotation),
  ];
}

function crossTable(codes: Int32Array, levels: number, labels: Uint8Array, k: number): number[][] {
  const counts = new Uint32Array(256 * levels);
  for (let row = 0; row < codes.length; row++)
    if (codes[row] >= 0) counts[labels[row] * levels + codes[row]]++;
  return Array.from({ length: k }, (_, cluster) => [
    ...counts.subarray(cluster * levels, (cluster + 1) * levels),
  ]);
}

function summarise(values: Float64Array, labels: Uint8Array, k: number): NumberSummary[] {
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
function rankRows(values: Float64Array, labels: Uint8Array): Float64Array {
  const takesPart = (value: number, row: number): boolean => !Number.isNaN(value) && labels[row] !== UNSEEN;
  const ranks = values.filter(takesPart);
  rankInPlace(ranks);
  let next = 0;
  return values.map((value, row) => (takesPart(value, row) ? ranks[next++] : 0));
}

/** A cut into `k` clusters. Rows with the label `UNSEEN` take no part. */
export interface Cut {
  labels: Uint8Array;
  k: number;
}

/** Each annotation against the `answer`, and against the `cuts` at every k. */
export function associate(annotations: Annotation[], answer: Cut, cuts: Cut[]): Association[] {
  // Every cut leaves out the same rows, so numbers are ranked once.
  const ranked = annotations.map((each) => ("values" in each ? rankRows(each.values, answer.labels) : null));
  const testAll = ({ labels, k }: Cut): AdjustedTest[] => {
    const tests = annotations.map((annotation, at) => {
      if ("codes" in annotation)
        return testCrossTable(crossTable(annotation.codes, annotation.levels.length, labels, k));
      return testRanks(ranked[at] as Float64Array, labels, k);
    });
    const adjusted = adjust(tests.map(({ p }) => p));
    return tests.map(({ test, p, ...rest }, at) => ({ test, p, adjusted: adjusted[at], ...rest }));
  };
  const [own, ...byK] = [answer, ...cuts].map(testAll);
  const { labels, k } = answer;
  return annotations.map((annotation, at) => ({
    name: annotation.name,
    ...own[at],
    ...("codes" in annotation
      ? {
          levels: annotation.levels,
          counts: crossTable(annotation.codes, annotation.levels.length, labels, k),
        }
      : { summaries: summarise(annotation.values, labels, k) }),
    byK: cuts.map((cut, place) => ({ k: cut.k, ...byK[place][at] })),
  }));
}
