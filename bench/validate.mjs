// `stablek validate` against the same job in scikit-learn, and its memory on a large table.
// Target: small, at least 3 times faster than scikit-learn; large, under 500 MB.
// usage: npm run build && node bench/validate.mjs [small|large] [--install]
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { illustration } from "../examples/easiness/illustration-sample.mjs";
import { kMeans } from "../examples/easiness/k-means.mjs";
import { root } from "../scripts/lib/programs.mjs";
import { blobs } from "./lib/blobs.mjs";
import { cachePath } from "./lib/cache.mjs";
import { markdownTable } from "./lib/markdown.mjs";
import { measure, measureStablek, medianRun } from "./lib/measure.mjs";
import { findPython } from "./lib/peers.mjs";

const NAMES = "A,B,C";
const { values, positionals } = parseArgs({
  options: { install: { type: "boolean" } },
  allowPositionals: true,
});
const python = findPython(["sklearn", "pandas"], values);

/** Eight blobs in 16 columns: the true classes, k-means with k = 8 from the first rows, and with k = 4. */
function blobSample(count) {
  const drawn = [...blobs(count, 16)];
  const rows = drawn.map(({ values }) => values);
  const fitted = [8, 4].map((k) => kMeans(rows, rows.slice(0, k)));
  return { rows, clusters: [drawn.map(({ cluster }) => cluster), ...fitted] };
}

function workload(name, draw) {
  const path = cachePath(`validate-${name}.csv`);
  if (existsSync(path)) return path;
  const { rows, clusters } = draw();
  const lines = rows.map((row, at) => [
    ...row.map((value) => value.toFixed(5)),
    ...Object.values(clusters).map((labels) => labels[at]),
  ]);
  writeFileSync(path, `${rows[0].map((_, at) => `x${at + 1}`)},${NAMES}\n${lines.join("\n")}\n`);
  return path;
}

/** Also gives `job`: the seconds of all stages but reading and writing. */
function runOurs(path, classifier, most) {
  const args = ["validate", path, "--clusters", NAMES, "--classifier", classifier, "--json", "--profile"];
  const run = medianRun(() => measureStablek(args), { most });
  const stage = (name) => Number(run.stderr.match(new RegExp(`^${name} +([\\d.]+) s$`, "m"))[1]);
  return { ...run, job: stage("total") - stage("read") - stage("write"), result: JSON.parse(run.stdout) };
}

/** The faster of scikit-learn's default threads and one thread. It fails unless both did the same job. */
function runPeer(path, classifier, { result }, most) {
  const args = [
    join(root, "bench/peers/validate.py"),
    path,
    NAMES,
    classifier,
    String(result.options.repeats),
  ];
  const blas = Object.keys(process.env).filter((name) => name.startsWith("OPENBLAS_"));
  const unset = Object.fromEntries(blas.map((name) => [name, undefined]));
  const runs = [undefined, "1"].map((threads) =>
    medianRun(() => measure(python, args, { env: { ...unset, OMP_NUM_THREADS: threads } }), {
      most,
      budget: 3,
    }),
  );
  const outputs = runs.map(({ stdout }) => JSON.parse(stdout));
  for (const { name, mc, score } of outputs[0].clusterings) {
    const ours = result.clusterings.find((easiness) => easiness.name === name);
    if (Math.abs(ours.mc - mc) > 1e-9 || Math.abs(ours.score - score) > 0.02) {
      throw new Error(
        `${name}: m_c ${ours.mc} and score ${ours.score}, against scikit-learn's ${mc} and ${score}.`,
      );
    }
  }
  return {
    seconds: Math.min(...runs.map(({ seconds }) => seconds)),
    job: Math.min(...outputs.map(({ seconds }) => seconds)),
  };
}

const CASES = [
  ["small", "4,000 × 2", () => workload("illustration", () => illustration(0))],
  ["small", "4,000 × 16", () => workload("4000-16", () => blobSample(4000))],
  ["large", "50,000 × 16", () => workload("50000-16", () => blobSample(50_000))],
];

const lines = [];
for (const [size, name, file] of CASES.filter(([size]) => size === (positionals[0] ?? size))) {
  for (const classifier of ["naive-bayes", "nearest", "nnge"]) {
    const most = size === "small" ? 5 : 1;
    const ours = runOurs(file(), classifier, most);
    // scikit-learn has no NNge.
    const peer = python && classifier !== "nnge" ? runPeer(file(), classifier, ours, most) : {};
    lines.push([
      name,
      classifier,
      ours.seconds,
      ours.megabytes,
      peer.seconds / ours.seconds,
      peer.job / ours.job,
    ]);
  }
}
const header = [
  "Three clusterings of",
  "Classifier",
  "Seconds",
  "Peak MB",
  "Times faster than scikit-learn",
  "The same, without start-up and reading",
];
console.log(markdownTable(header, lines));
if (!python)
  console.log("\nscikit-learn or pandas was not found; add --install to fetch them from conda-forge.");
