import type { OptionSet } from "../../options/sets.ts";
import { METHOD, PREPARATION, SIZE_AXES } from "../../options/table.ts";
import type { AccuracyName, ChoiceName } from "../../study/result.ts";

export const CHOICE_WORDS: Record<ChoiceName, string> = {
  true: "True k",
  total: "Pooled jump",
  majority: "Majority jump",
  nonPairwiseIndividual: "Entropy, members",
  nonPairwiseEnsemble: "Entropy, ensembles",
  pairwiseIndividual: "Pairwise, members",
  pairwiseEnsemble: "Pairwise, ensembles",
  combined: "Combined",
  best: "Best k",
};

export const ACCURACY_WORDS: Record<AccuracyName, string> = {
  accuracyIndividual: "Members",
  accuracyEnsemble: "Ensembles",
  accuracyTotal: "Pooled",
};

/** A setting's name in a heading or on an axis. */
export function axisWord(axis: string): string {
  const labelled: OptionSet = { ...METHOD, ...PREPARATION, ...SIZE_AXES };
  return axis === "k" ? "Fixed k" : (labelled[axis]?.label ?? "Set");
}

/** The same within a sentence. */
export function axisNoun(axis: string): string {
  return axisWord(axis).replace(/^(?!Kmax)./, (capital) => capital.toLowerCase());
}
