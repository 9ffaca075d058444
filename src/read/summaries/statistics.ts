// What a summary row may show, and what it is then called.
import { meanOf, quantile, sum } from "../../linalg/statistics.ts";

/** Gives the figures that a column's ascending values could be summed up as. */
type Figures = (sorted: Float64Array) => number[];

/** `words` may stand among others in a label. `alone` is a whole label, and could well be an item's name. */
interface Statistic {
  words?: string;
  alone?: string;
  figures: Figures;
}

export function deviationOf(values: Float64Array, divisor = values.length - 1): number {
  const mean = meanOf(values);
  return Math.sqrt(values.reduce((total, value) => total + (value - mean) ** 2, 0) / divisor);
}

export const TOTAL =
  "(?:grand |sub[ -]?)?tota(?:le?s?|al)|sum|(?:zwischen|gesamt)?summe|s[ou]mm?[ae]|gesamt|итого|всего|[合小总總][计計]";
const deviations: Figures = (sorted) => [deviationOf(sorted), deviationOf(sorted, sorted.length)];

const STATISTICS: Statistic[] = [
  { words: TOTAL, alone: "all|overall", figures: (sorted) => [sum(sorted), meanOf(sorted)] },
  {
    words: "means?|averages?|mittelwert|moyenne|promedio|平均值?",
    alone: "avg|m[eé]dia",
    figures: (sorted) => [meanOf(sorted)],
  },
  {
    words: "median",
    alone: "(?:25|50|75)%|q[13]",
    figures: (sorted) => [0.25, 0.5, 0.75].map((share) => quantile(sorted, share)),
  },
  {
    words: String.raw`st(?:andard|d)?\.? ?dev(?:iation)?`,
    alone: String.raw`std|s\.?d`,
    figures: deviations,
  },
  {
    words: String.raw`st(?:andard|d)?\.? ?err(?:or)?`,
    alone: String.raw`s\.?e(?:\.?m)?`,
    figures: (sorted) => [deviationOf(sorted) / Math.sqrt(sorted.length)],
  },
  {
    words: "variance",
    alone: "var",
    figures: (sorted) => deviations(sorted).map((deviation) => deviation ** 2),
  },
  {
    alone: "%?cv ?%?",
    figures: (sorted) => [1, 100].map((unit) => (unit * deviationOf(sorted)) / meanOf(sorted)),
  },
  { words: "minimum", alone: "min", figures: (sorted) => [sorted[0]] },
  { words: "maximum", alone: "max", figures: (sorted) => [sorted[sorted.length - 1]] },
  { alone: "range", figures: (sorted) => [sorted[sorted.length - 1] - sorted[0]] },
  { alone: "count|n", figures: (sorted) => [sorted.length] },
];

function patternOf(statistics: Statistic[]): RegExp {
  const [words, alone] = (["words", "alone"] as const).map(
    (part) => statistics.flatMap((each) => each[part] ?? []).join("|") || "(?!)",
  );
  return new RegExp(String.raw`(?:^|[\s(_-])(?:${words})(?:$|[\s.:()_-])|^(?:${alone})[.:]?$`, "i");
}

/** Any summary's label. */
export const LABEL = patternOf(STATISTICS);
/** A label that is one of the longer words and nothing else. */
export const PLAIN_LABEL = new RegExp(
  `^(?:${STATISTICS.flatMap(({ words }) => words ?? []).join("|")})[.:]?$`,
  "i",
);

/** What a row with a `LABEL` would show. */
export function figuresFor(label: string): Figures {
  return STATISTICS.find((each) => patternOf([each]).test(label))?.figures ?? (() => []);
}

/** Half the last decimal place of `shown`. */
export function rounding(shown: number): number {
  return 0.5001 * 10 ** -(String(shown).split(".")[1]?.length ?? 0);
}
