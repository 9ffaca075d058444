import { formatCsv } from "../core/csv.ts";
import { ACCURACIES, CHOICES, INDICES, METHODS, type StudyComparison, type StudyResult } from "./result.ts";
import { mean } from "./statistics.ts";

type Line = Record<string, string | number | null | undefined>;

/** The paper's tables, and the numbers behind its figures, by the names of their files. */
export const STUDY_TABLES = {
  "table-2": ({ sets }) =>
    sets.map(({ name, correlations }) => ({
      set: name,
      ...Object.fromEntries(INDICES.map((index) => [index, correlations[index].accuracyEnsemble])),
    })),
  "table-3": ({ meanCorrelations }) => INDICES.map((index) => ({ index, ...meanCorrelations[index] })),
  "table-4": ({ sets }) =>
    sets
      .map(({ name, correlations, maxima }) => ({
        set: name,
        correlationIndividual: correlations.pairwiseIndividual.accuracyIndividual,
        maxAccuracyIndividual: maxima.accuracyIndividual,
        correlationTotal: correlations.combined.accuracyTotal,
        maxAccuracyTotal: maxima.accuracyTotal,
      }))
      .sort((a, b) => (b.correlationTotal ?? -2) - (a.correlationTotal ?? -2)),
  "table-5": ({ sets }) =>
    sets.flatMap(({ name, choices }) => CHOICES.map((choice) => ({ set: name, choice, ...choices[choice] }))),
  "table-6": ({ methods }) =>
    ACCURACIES.flatMap((accuracy) =>
      METHODS.map((choice) => ({ accuracy, choice, ...methods[accuracy][choice] })),
    ),
  friedman: ({ friedman }) => ACCURACIES.map((accuracy) => ({ accuracy, ...friedman[accuracy] })),
  "figure-3": ({ ensembleAtLeastIndividual }) => ensembleAtLeastIndividual,
  "figure-5": ({ sets }) =>
    sets.flatMap(({ name, stability }) => stability.map((row) => ({ set: name, ...row }))),
  "figure-7": ({ sets }) =>
    sets.map(({ name, maxima, choices }) => ({
      set: name,
      maxAccuracyTotal: maxima.accuracyTotal,
      k: choices.combined.k,
      accuracyTotal: choices.combined.accuracyTotal,
    })),
} satisfies Record<string, (result: StudyResult) => Line[]>;

/** One study's line in a comparison. Accuracies are means over the sets. */
export function comparisonLine({ sets, meanAccuracies, meanCorrelations, friedman }: StudyResult) {
  return {
    accuracy: mean(sets.map(({ answer }) => answer?.accuracy ?? null)),
    accuracyAtCombined: meanAccuracies.combined.accuracyEnsemble,
    accuracyAtTrue: meanAccuracies.true.accuracyEnsemble,
    accuracyAtBest: meanAccuracies.best.accuracyEnsemble,
    correlation: meanCorrelations.combined.accuracyEnsemble,
    friedmanP: friedman.accuracyEnsemble.p,
  };
}

const COMPARED_TABLES = { ...STUDY_TABLES, comparison: (study: StudyResult) => [comparisonLine(study)] };
export const STUDY_FILES = Object.keys(COMPARED_TABLES).map((name) => `${name}.csv`);

/** The tables as CSV files, by name. In a comparison, each line ends with the settings of its study. */
export function studyCsvFiles(result: StudyResult | StudyComparison): Record<string, string> {
  const { studies, grid } = "studies" in result ? result : { studies: [result], grid: {} };
  const settingsOf = ({ options }: StudyResult): Line =>
    Object.fromEntries(Object.keys(grid).map((name) => [name, String(options[name])]));
  return Object.fromEntries(
    Object.entries(studies.length > 1 ? COMPARED_TABLES : STUDY_TABLES).map(([name, linesOf]) => {
      const lines = studies.flatMap((study) =>
        linesOf(study).map((line): Line => ({ ...line, ...settingsOf(study) })),
      );
      const header = Object.keys(lines[0]);
      return [
        `${name}.csv`,
        formatCsv(
          header,
          lines.map((line) => header.map((column) => line[column])),
        ),
      ];
    }),
  );
}
