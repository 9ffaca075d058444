// The time of `--method auto` over that of `--method paper`, which should be at most 2. Run it on an idle machine.
import { ensureBuilt } from "../scripts/lib/setup.mjs";
import { blobsFile } from "./lib/blobs.mjs";
import { markdownTable } from "./lib/markdown.mjs";
import { measureStablek, medianRun } from "./lib/measure.mjs";

/** Rows, columns and clusters. Without clusters, the whole test for structure runs. Past 1,200 rows, atoms hold several. */
const WORKLOADS = [
  [150, 4, 8],
  [150, 4, 1],
  [1000, 8, 8],
  [1000, 8, 1],
  [2000, 16, 8],
  [5000, 16, 8],
  [500, 5000, 8],
  [60, 20000, 3],
];

ensureBuilt();
const lines = WORKLOADS.map(([rows, columns, clusters]) => {
  const args = ["run", blobsFile(rows, columns, clusters), "--truth", "class", "--backend", "cpu", "--json"];
  const [paper, auto] = ["paper", "auto"].map((method) =>
    medianRun(() => measureStablek([...args, "--method", method]), { budget: 3 }),
  );
  const ratios = [auto.seconds / paper.seconds, auto.cpuSeconds / paper.cpuSeconds];
  return [`${rows} × ${columns}`, clusters, paper.seconds, auto.seconds, ...ratios];
});
console.log(markdownTable(["Table", "Clusters", "paper, s", "auto, s", "Ratio", "Ratio of CPU time"], lines));
