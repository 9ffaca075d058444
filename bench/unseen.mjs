// How a model of one file labels another that has the same classes and more. No timings.
// usage: node bench/unseen.mjs TRAINING NEW      Both have known classes in a column `class`.
import { cluster, predict, readTable } from "../dist/index.js";
import { markdownTable } from "./lib/markdown.mjs";

const SEEDS = [0, 1, 2];
const CONFIDENT = 0.5;

const [training, fresh] = await Promise.all(
  process.argv.slice(2, 4).map((file) => readTable(file, { truth: "class" })),
);
const lines = [];
for (const seed of SEEDS) {
  const { model, clusters } = await cluster(training, { seed });
  for (const align of [false, true]) {
    const { labels, confidence, outliers, coverage } = await predict(model, fresh, { align });
    for (const name of new Set(fresh.truth)) {
      const rows = [...labels.keys()].filter((row) => fresh.truth[row] === name);
      const counts = [
        (row) => clusters[labels[row]].commonest.class.value === name,
        (row) => outliers.includes(row),
        (row) => confidence[row] >= CONFIDENT,
      ].map((holds) => rows.filter(holds).length);
      lines.push([seed, align ? "yes" : "no", coverage ?? 1, name, rows.length, ...counts]);
    }
  }
}
console.log(
  markdownTable(["Seed", "Aligned", "Coverage", "Class", "Rows", "Right", "Outliers", "Confident"], lines),
);
