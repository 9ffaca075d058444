// The benchmarks' workload: Gaussian clusters of unit variance, their centres uniform in ±spread on each axis.
import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeSync } from "node:fs";
import { cachePath } from "./cache.mjs";

/** The Park–Miller generator, between 0 and 1. */
export function uniformSource(seed) {
  let state = 1 + ((seed * 7919) % 2147483646);
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Yields `{ values, cluster }` per row. */
export function* blobs(rows, columns, clusters = 8, seed = 1, spread = 4) {
  const uniform = uniformSource(seed);
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const centres = Array.from({ length: clusters }, () =>
    Array.from({ length: columns }, () => (2 * uniform() - 1) * spread),
  );
  for (let row = 0; row < rows; row++) {
    const cluster = Math.floor(uniform() * clusters);
    yield { values: centres[cluster].map((centre) => centre + normal()), cluster };
  }
}

/** The path of a cached CSV of blobs, with the columns x1, x2, … and, last, `class`. */
export function blobsFile(rows, columns, clusters = 8, seed = 1, spread = 4) {
  const name = ["blobs", rows, columns, clusters, seed, ...(spread === 4 ? [] : [spread])].join("-");
  return cachedCsv(name, columns, blobs(rows, columns, clusters, seed, spread));
}

function cachedCsv(name, columns, drawn) {
  const path = cachePath("workloads", `${name}.csv`);
  if (existsSync(path)) return path;
  mkdirSync(cachePath("workloads"), { recursive: true });
  const pending = `${path}.${process.pid}`;
  const file = openSync(pending, "w");
  writeSync(file, `${Array.from({ length: columns }, (_, at) => `x${at + 1}`)},class\n`);
  for (const { values, cluster } of drawn) {
    writeSync(file, `${values.map((value) => value.toFixed(5))},c${cluster + 1}\n`);
  }
  closeSync(file);
  renameSync(pending, path);
  return path;
}
