import type { Stability } from "../indices/stability.ts";
import type { Suggestions } from "../indices/suggestions.ts";
import {
  ACCURACIES,
  type AccuracyName,
  CHOICES,
  INDICES,
  type IndexName,
  METHODS,
  type StudyResult,
  type StudySet,
} from "./result.ts";
import { friedman, known, type Maybe, mean, pearson, ranks } from "./statistics.ts";

function per<Key extends string, Value>(
  keys: readonly Key[],
  value: (key: Key, at: number) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key, at) => [key, value(key, at)])) as Record<Key, Value>;
}

/** Indices are compared to 12 decimals, as they are when k is chosen. */
function rounded(value: number): number {
  return Math.round(value * 1e12);
}

/** One set's lines of the paper's tables. */
export function summariseSet(
  stability: Stability[],
  suggestions: Suggestions,
  classes: number,
): Pick<StudySet, "stability" | "choices" | "correlations" | "maxima"> {
  const series = (name: IndexName | AccuracyName): Maybe[] => stability.map((row) => row[name]);
  const maxima = per(ACCURACIES, (name) => {
    const values = known(series(name));
    return values.length > 0 ? Math.max(...values) : null;
  });
  const top = rounded(maxima.accuracyEnsemble ?? Number.NaN);
  const best = stability.find((row) => rounded(row.accuracyEnsemble ?? Number.NaN) === top)?.k ?? null;
  const choices = per(CHOICES, (choice) => {
    const k = { ...suggestions, true: classes, best }[choice];
    const row = stability.find((other) => other.k === k);
    return { k, ...per(ACCURACIES, (name) => (k === 1 ? 0 : (row?.[name] ?? null))) };
  });
  const correlations = per(INDICES, (index) =>
    per(ACCURACIES, (name) => pearson(series(index), series(name))),
  );
  return { stability, choices, correlations, maxima };
}

function ensembleAtLeastIndividual(sets: StudySet[]): StudyResult["ensembleAtLeastIndividual"] {
  const longest = sets.reduce((most, set) => Math.max(most, set.stability.length), 0);
  return Array.from({ length: longest }, (_, at) => {
    const share = (kind: "pairwise" | "nonPairwise"): number | null =>
      mean(
        sets.map(({ stability }) => {
          const both = known([stability[at]?.[`${kind}Ensemble`], stability[at]?.[`${kind}Individual`]]);
          return both.length === 2 ? Number(rounded(both[0]) >= rounded(both[1])) : null;
        }),
      );
    return { k: at + 2, pairwise: share("pairwise"), nonPairwise: share("nonPairwise") };
  });
}

/** The sets in which every method has this accuracy. Only there can the methods be ranked. */
function comparable(sets: StudySet[], name: AccuracyName): { values: number[]; maximum: number }[] {
  return sets
    .map((set) => ({
      values: known(METHODS.map((method) => set.choices[method][name])),
      maximum: set.maxima[name] ?? 0,
    }))
    .filter(({ values }) => values.length === METHODS.length);
}

/** What the paper says of a collection of sets. */
export function summarise(
  sets: StudySet[],
): Pick<
  StudyResult,
  "ensembleAtLeastIndividual" | "meanCorrelations" | "meanAccuracies" | "methods" | "friedman"
> {
  const blocks = per(ACCURACIES, (name) => comparable(sets, name));
  return {
    ensembleAtLeastIndividual: ensembleAtLeastIndividual(sets),
    meanCorrelations: per(INDICES, (index) =>
      per(ACCURACIES, (name) => mean(sets.map((set) => set.correlations[index][name]))),
    ),
    meanAccuracies: per(CHOICES, (choice) =>
      per(ACCURACIES, (name) => mean(sets.map((set) => set.choices[choice][name]))),
    ),
    methods: per(ACCURACIES, (name) =>
      per(METHODS, (_, at) => ({
        percent: mean(
          blocks[name].map(({ values, maximum }) => (maximum > 0 ? (100 * values[at]) / maximum : null)),
        ),
        rank: mean(blocks[name].map(({ values }) => ranks(values)[at])),
      })),
    ),
    friedman: per(ACCURACIES, (name) => ({
      ...friedman(blocks[name].map(({ values }) => values)),
      sets: blocks[name].length,
    })),
  };
}
