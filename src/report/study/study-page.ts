import { count } from "../../core/format.ts";
import { inCommon } from "../../options/sets.ts";
import type { ChoiceName, StudyComparison, StudyResult } from "../../study/result.ts";
import { type Origin, repeatBlock } from "../command.ts";
import { formatIndex } from "../format.ts";
import type { Page } from "../page.ts";
import { curvesFigure, scatterFigure, shareFigure, shortfallFigure } from "./study-figures.ts";
import {
  choiceTable,
  comparisonTable,
  correlationTable,
  friedmanTable,
  maximumTable,
  meanCorrelationTable,
  methodTable,
} from "./study-tables.ts";
import { axisNoun, axisWord } from "./words.ts";

const ACCURACY =
  "Accuracy is the adjusted Rand index against the known classes: 1 is a perfect match, 0 is chance.";

function comparisonPage(result: StudyComparison, origin: Origin): Page {
  const { grid, studies, warnings } = result;
  const axes = Object.keys(grid);
  const sections = studies.map((study, at) => ({
    title: axes.map((axis) => `${axisWord(axis)}: ${study.options[axis]}`).join(", "),
    blocks: [
      { ...shareFigure(study), name: `figure-3-study-${at + 1}` },
      methodTable(study),
      meanCorrelationTable(study),
    ],
  }));
  const options = { ...inCommon(studies.map((study) => study.options)), ...grid };
  return {
    title: `${studies.length} studies of ${count(studies[0].sets.length, "set")}, by ${axes.map(axisNoun).join(" and ")}`,
    text: [`Each repeats Kuncheva and Vetrov's study of cluster ensembles. ${ACCURACY}`],
    warnings,
    sections: [
      { blocks: [comparisonTable(result)] },
      ...sections,
      { title: "Settings", blocks: [repeatBlock("study", origin, options)] },
    ],
  };
}

export function studyPage(result: StudyResult | StudyComparison, origin: Origin = {}): Page {
  if ("studies" in result) return comparisonPage(result, origin);
  const { sets, meanAccuracies, options } = result;
  const accuracy = (choice: ChoiceName): string => formatIndex(meanAccuracies[choice].accuracyEnsemble);
  return {
    title: `Stability and accuracy on ${count(sets.length, "set")}`,
    text: [
      `This repeats Kuncheva and Vetrov's study of cluster ensembles, and numbers its tables and figures as they do. ${ACCURACY}`,
      `Each set had ${count(options.ensembles, "ensemble")} of ${count(options.ensembleSize, "member")}. A member is one ` +
        "run of the clusterer, and the pooled cut comes from all members together.",
    ],
    facts: [
      { label: "mean accuracy at the most stable k", value: accuracy("combined") },
      { label: "at the true k", value: accuracy("true") },
      { label: "at the best k", value: accuracy("best") },
    ],
    warnings: result.warnings,
    sections: [
      { title: "Stability", blocks: [curvesFigure(result), shareFigure(result)] },
      {
        title: "Choosing k",
        text: [
          "Each index chooses its maximum: pairwise is the mean agreement of two partitions, entropy says how clear-cut " +
            "the consensus is, and combined adds the two pairwise ones. A jump is the widest gap in the pooled " +
            "dendrogram, or the commonest such gap among the ensembles.",
        ],
        blocks: [
          shortfallFigure(result),
          scatterFigure(result),
          choiceTable(result),
          methodTable(result),
          friedmanTable(result),
        ],
      },
      {
        title: "Does stability follow accuracy?",
        blocks: [correlationTable(result), meanCorrelationTable(result), maximumTable(result)],
      },
      {
        title: "Settings",
        blocks: [repeatBlock("study", origin, options)],
      },
    ],
  };
}
