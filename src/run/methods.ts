// What a run did, as a paragraph for the methods section of a paper. It names only the steps that were taken.
import { version } from "../../package.json";
import { KINDS } from "../clusterers/kinds.ts";
import { count, formatShare, listWords, quote } from "../core/format.ts";
import { TEST_NAMES } from "../explain/significance.ts";
import type { PreparationStep } from "../prepare/decisions.ts";
import { keepsZero } from "../prepare/sparse/reduction.ts";
import { flatSteps } from "../prepare/steps/list.ts";
import type { Table } from "../prepare/table.ts";
import { TUNING } from "../selection/tuning.ts";
import type { Unworded, UsedOptions } from "./result.ts";

const PAPERS = {
  stability: "Kuncheva and Vetrov 2006, IEEE Trans Pattern Anal Mach Intell 28:1798",
  consensus: "Fred and Jain 2005, IEEE Trans Pattern Anal Mach Intell 27:835",
  leiden: "Traag, Waltman and van Eck 2019, Sci Rep 9:5233",
  resampling: "Monti et al. 2003, Mach Learn 52:91",
  batches: "after Haghverdi et al. 2018, Nat Biotechnol 36:421",
  bootstrap: "Hennig 2007, Comput Stat Data Anal 52:258",
  easiness: "Estivill-Castro 2012, Lect Notes Comput Sci 7104:197",
  adjusting: "Benjamini and Hochberg 1995, J R Stat Soc B 57:289",
  rand: "Hubert and Arabie 1985, J Classif 2:193",
};
const SCALINGS = {
  none: "",
  standard: "the columns were standardised",
  range: "the columns were scaled to their range",
  robust: "the columns were scaled by their median and median absolute deviation",
};
const ANGLES: Record<string, string> = {
  pearson: "Pearson's correlation",
  spearman: "Spearman's correlation",
};

/** Of more columns than this, only the number is given. */
const NAMED = 5;

const were = (amount: number): string => (amount === 1 ? "was" : "were");

function listColumns(names: readonly string[]): string {
  return names.length > NAMED ? count(names.length, "column") : listWords(names.map(quote));
}

/** A step of preparation as a clause; "" for one that changes no value. */
function clauseOf(
  { step, reason, columns = [] }: PreparationStep,
  options: UsedOptions,
  table: Table,
): string {
  const { scale, distance = "", missing, topVariance, topMad, weights = {}, logColumns } = options;
  const [names, fitted] = [listColumns(columns), flatSteps(table.recipe.steps)];
  switch (step) {
    case "codes":
      return `codes for no answer in ${names} were taken as missing`;
    case "ordered":
      return `the words in ${names} were taken as steps of a scale`;
    case "missing":
      if (missing === "drop") return "";
      return `missing cells were filled ${missing === "mean" ? "with their column's mean" : "from similar rows"}`;
    case "highlyVariable":
    case "topVariance":
      if (step === "topVariance" && topVariance)
        return `at most ${count(topVariance, "feature")} of highest variance were kept`;
      return reason.replace(/ are kept$/, " were kept");
    case "topMad":
      return `at most ${count(topMad ?? 0, "feature")} of highest median absolute deviation were kept`;
    case "normalise":
      return "each row was scaled to the median total";
    case "log": {
      const isPlain = fitted.every(
        (own) => own.step !== "log" || own.logarithms.filter(Boolean).every(keepsZero),
      );
      const some = columns.length > 0 ? columns : !options.log && logColumns;
      return `${isPlain ? "log2(1 + x) was" : "logarithms were"} taken${some ? ` of ${listColumns(some)}` : ""}`;
    }
    case "arcsinh":
      return "the inverse hyperbolic sine was taken";
    case "centre":
      return "each column was centred on its median";
    case "scale":
      return SCALINGS[!scale || scale === "none" ? "standard" : scale];
    case "balance":
      return `${names} ${were(columns.length)} rescaled to balance the other columns`;
    case "weigh":
      return `${names} ${were(columns.length)} weighted by how well the other columns predict ${columns.length > 1 ? "each" : "it"}`;
    case "weights":
      return `weights were given to ${listWords(Object.entries(weights).map(([name, own]) => `${quote(name)} (${own})`))}`;
    case "distance":
      if (distance === "precomputed")
        return `the table's ${reason.split(" ").at(-1)} were turned into principal coordinates`;
      return `rows were compared by ${ANGLES[distance] ?? "the cosine distance"}`;
    case "centreRows":
      return "each row was centred";
    case "layers":
      return "the layers were given equal weight";
    case "components":
      return `the first ${count(table.columns, "principal component")} ${were(table.columns)} kept`;
    case "batch":
      return `differences between the batches in ${names} were removed by matching groups of rows across them (${PAPERS.batches})`;
    default:
      return "";
  }
}

function preparationOf({ preparation, options }: Unworded, table: Table): string {
  const encoded = options.categorical
    ? [`${listColumns(options.categorical)} ${were(options.categorical.length)} one-hot encoded`]
    : [];
  const clauses = preparation.flatMap((own, at) => {
    const clause = clauseOf(own, options, table);
    const opensLayer = own.layer && own.layer !== preparation[at - 1]?.layer;
    return clause ? `${opensLayer ? `in layer ${own.layer}, ` : ""}${clause}` : [];
  });
  const all = [...encoded, ...clauses];
  return all.length > 0 ? `Beforehand, ${all.join("; ")}.` : "The values were clustered as they are.";
}

function membersOf(
  { clusterer, kMax, resample, resampleColumns, method }: UsedOptions,
  members: number,
): string {
  if (clusterer === "leiden") return `${count(members, KINDS.leiden.noun)} (${PAPERS.leiden})`;
  const shares = Object.entries({ rows: resample, columns: resampleColumns }).flatMap(([noun, share]) =>
    share < 1 ? `${formatShare(share)} of the ${noun}` : [],
  );
  const own = `${count(members, KINDS[clusterer].noun)}, each with a random k from 2 to ${kMax}`;
  const resampled = shares.length > 0 ? ` on ${listWords(shares)} (${PAPERS.resampling})` : "";
  const addsLeiden = method === "auto" && clusterer === "kmeans";
  return `${own}${resampled},${addsLeiden ? ` and ${count(TUNING.members.leiden, KINDS.leiden.noun)} (${PAPERS.leiden})` : ""}`;
}

function byAuto({ k, options, structure, levels = [], outliers = [] }: Unworded): string[] {
  const { ensembles, ensembleSize, clusterer, level, kMin } = options;
  const members = Math.min(
    ensembles * ensembleSize,
    clusterer === "leiden" ? Number.POSITIVE_INFINITY : TUNING.members.drawn,
  );
  const chosen = level
    ? `and level ${level} was taken, with ${count(k, "cluster")}`
    : `which gave ${count(k, "cluster")}${kMin ? `, where at least ${kMin} were asked for` : ""}`;
  const doubt = !structure
    ? "The rows were too few to test whether they are more than one population."
    : !structure.found && "The test found no evidence of more than one population.";
  return [
    `Each row was linked to its nearest neighbours, and ${membersOf(options, members)} were merged into a consensus tree by average linkage (${PAPERS.consensus}).`,
    options.k
      ? `The tree was cut at a given k of ${options.k}.`
      : `Its branches were tested for a valley in the density of the rows, ${chosen}.`,
    doubt || "",
    levels.length > 1
      ? `The nested levels had ${listWords(levels.map((own) => count(own.k)))} clusters.`
      : "",
    outliers.length > 0
      ? `${count(outliers.length, "row")} ${were(outliers.length)} set aside as outlying.`
      : "",
    `Stability was measured on ${count(ensembles, "ensemble")} of ${count(ensembleSize, "run")} (${PAPERS.stability}).`,
  ];
}

function byPaper({ k, options }: Unworded): string[] {
  const { ensembles, ensembleSize, linkage, fromLabels } = options;
  const members = fromLabels
    ? `${count(ensembleSize, "ready-made partition")}`
    : membersOf(options, ensembleSize);
  return [
    `${count(ensembles, "ensemble")} of ${members} were each merged by ${linkage === "spectral" ? "a spectral consensus" : `${linkage} linkage of their consensus`} (${PAPERS.stability}).`,
    `The consensus of all members was cut at ${options.k ? `a given k of ${options.k}` : "the k at which members and ensembles agreed most by the adjusted Rand index"}, which gave ${count(k, "cluster")}.`,
  ];
}

function afterwards(
  { k, clusters, associations, accuracy, changes, easiness, options }: Unworded,
  table: Table,
): string[] {
  const tests = [...new Set(associations.flatMap(({ test }) => (test ? TEST_NAMES[test] : [])))];
  const among = table.genes ? `, among ${count(table.genes.columns, "gene")}` : "";
  return [
    changes && "Clusters were numbered to match those of an earlier model.",
    clusters.some(({ markers }) => markers.length > 0) &&
      `Markers were ranked by the area under the ROC curve of each cluster against all other rows${among}.`,
    tests.length > 0 &&
      `Annotations were compared between clusters by the ${listWords(tests)} test${tests.length > 1 ? "s" : ""}, with p-values adjusted for the false discovery rate (${PAPERS.adjusting}).`,
    typeof accuracy === "number" &&
      `Agreement with the known classes was measured by the adjusted Rand index (${PAPERS.rand}).`,
    options.bootstrap &&
      k > 1 &&
      `Each cluster's mean Jaccard index was found over ${count(options.bootstrap, "bootstrap resample")} (${PAPERS.bootstrap}).`,
    easiness && `The clustering was judged by how easy it is to learn (${PAPERS.easiness}).`,
  ].filter((sentence) => typeof sentence === "string");
}

/** `table` is what was clustered. */
export function methodsOf(result: Unworded, table: Table): string {
  const { method, seed, sample, layer, fromLabels, distance } = result.options;
  const { rows, inputRows } = table;
  const features = `${count((table.unreduced ?? table).columns, "feature")}${layer ? ` from ${quote(layer)}` : ""}`;
  return [
    `${count(rows, "row")} were clustered ${fromLabels || distance === "precomputed" ? "" : `on ${features} `}by consensus with stablek ${version} (method ${method}, seed ${seed}).`,
    rows < inputRows ? `${count(inputRows - rows, "other row")} ${were(inputRows - rows)} left out.` : "",
    fromLabels ? "" : preparationOf(result, table),
    sample
      ? `The clusters were fitted on a random sample of ${count(sample, "row")}, and the others were assigned to them.`
      : "",
    ...(method === "auto" ? byAuto : byPaper)(result),
    ...afterwards(result, table),
  ]
    .filter(Boolean)
    .join(" ");
}
