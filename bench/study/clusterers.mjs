// The paper's open question: do its findings hold for other clusterers and consensus functions? Prints a table per study.
import { markdownTable } from "../lib/markdown.mjs";
import { collections, mean, resultOf } from "./sets.mjs";

const CLUSTERERS = "--clusterer kmeans,spectral,pam,hierarchical";
const LINKAGES = "--linkage single,average,spectral";
const STUDIES = [
  { sets: "paper", method: "paper", flags: `${CLUSTERERS} ${LINKAGES}` },
  { sets: "real", method: "paper", flags: `${CLUSTERERS} ${LINKAGES} --prepare auto` },
  // Under auto, every linkage gives the same answer.
  { sets: "paper", method: "auto", flags: `${CLUSTERERS},leiden --linkage single` },
  { sets: "real", method: "auto", flags: `${CLUSTERERS},leiden --linkage single` },
];

const answers = ({ sets }) => sets.map(({ answer }) => answer.accuracy);
const correlations = ({ sets }) => sets.flatMap((set) => set.correlations.combined.accuracyEnsemble ?? []);
const accuracyAt = (choice) => (study) => study.meanAccuracies[choice].accuracyEnsemble;

/** The mean of some differences, with its standard error. */
function meanWithError(values) {
  const centre = mean(values);
  const error = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
  return `${centre.toFixed(2)} ± ${error.toFixed(2)}`;
}

/** Each takes a study, and the first: that of k-means and single linkage. */
const ANSWER = {
  Answer: (study) => mean(answers(study)),
  Gain: (study, first) => meanWithError(answers(study).map((accuracy, at) => accuracy - answers(first)[at])),
};
const FINDINGS = {
  "More stable": ({ ensembleAtLeastIndividual }) =>
    mean(ensembleAtLeastIndividual.flatMap(({ pairwise }) => pairwise ?? [])),
  Correlation: (study) => mean(correlations(study)),
  Negative: (study) => mean(correlations(study).map((value) => Number(value < 0))),
  "Aᵉ at k*": accuracyAt("combined"),
  "At the true k": accuracyAt("true"),
  "At the best k": accuracyAt("best"),
  "Best Aⁱ": ({ sets }) => mean(sets.map(({ maxima }) => maxima.accuracyIndividual)),
};

const files = await collections(
  process.argv[2],
  "node bench/study/clusterers.mjs DATA [flags of stablek study]",
);
for (const { sets, method, flags } of STUDIES) {
  const args = ["--method", method, ...flags.split(" ")];
  const { studies } = resultOf("study", `clusterers-${method}-${sets}`, files[sets], args);
  const measures = method === "paper" ? { ...FINDINGS, ...ANSWER } : ANSWER;
  const rows = studies.map((study) => [
    study.options.clusterer,
    study.options.linkage,
    ...Object.values(measures)
      .map((measure) => measure(study, studies[0]))
      .map((value) => (typeof value === "number" ? value.toFixed(2) : value)),
  ]);
  console.log(`## --method ${method} on the ${files[sets].length} ${sets} sets\n`);
  console.log(`${markdownTable(["Clusterer", "Linkage", ...Object.keys(measures)], rows)}\n`);
}
