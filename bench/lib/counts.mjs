// Made-up single-cell counts, as an h5ad file.
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { File, ready } from "h5wasm/node";
import { uniformSource } from "./blobs.mjs";
import { cachePath } from "./cache.mjs";

export const KINDS = 10;
/** The share of genes at which a kind of cell differs from the common profile. */
const OWN_SHARE = 0.03;
/** With these, 5% of the cells of the matrix are not zero. */
const LOG_MEAN = { centre: -4.13, spread: 1.6 };

await ready;

/** Poisson counts of `KINDS` kinds of cell, which take turns, at log-normal depths; as compressed rows. */
function drawCounts(cells, genes) {
  const uniform = uniformSource(1);
  const logNormal = (spread) =>
    Math.exp(spread * Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()));
  const common = Float64Array.from(
    { length: genes },
    () => Math.exp(LOG_MEAN.centre) * logNormal(LOG_MEAN.spread),
  );
  const profiles = Array.from({ length: KINDS }, () =>
    common.map((mean) => mean * (uniform() < OWN_SHARE ? logNormal(1.2) : 1)),
  );
  const room = Math.ceil(0.06 * cells * genes);
  const [data, indices, indptr] = [new Float32Array(room), new Int32Array(room), new Int32Array(cells + 1)];
  let end = 0;
  for (let cell = 0; cell < cells; cell++) {
    const [means, depth] = [profiles[cell % KINDS], logNormal(0.4)];
    // The waits between one read and the next are exponential.
    let wait = -Math.log(1 - uniform());
    for (let gene = 0; gene < genes; gene++) {
      let reads = 0;
      for (wait -= depth * means[gene]; wait < 0; reads++) wait -= Math.log(1 - uniform());
      if (reads > 0) [data[end], indices[end++]] = [reads, gene];
    }
    indptr[cell + 1] = end;
  }
  return { data: data.subarray(0, end), indices: indices.subarray(0, end), indptr };
}

/** The path of such a file, with the kinds in the column `class` of `obs`. */
export function countsFile(cells, genes) {
  const path = cachePath("workloads", `counts-${cells}x${genes}.h5ad`);
  if (existsSync(path)) return path;
  mkdirSync(cachePath("workloads"), { recursive: true });
  const file = new File(`${path}.${process.pid}`, "w");
  const encoded = (item, type, version = "0.2.0", attributes = {}) => {
    for (const [key, value] of Object.entries({
      "encoding-type": type,
      "encoding-version": version,
      ...attributes,
    }))
      item.create_attribute(key, value);
    return item;
  };
  const matrix = encoded(file.create_group("X"), "csr_matrix", "0.1.0", {
    shape: Int32Array.of(cells, genes),
  });
  for (const [name, data] of Object.entries(drawCounts(cells, genes))) matrix.create_dataset({ name, data });
  const addFrame = (name, length, noun, field, value) => {
    const frame = encoded(file.create_group(name), "dataframe", "0.2.0", {
      _index: "_index",
      "column-order": [field],
    });
    const names = Array.from({ length }, (_, at) => noun + at);
    encoded(frame.create_dataset({ name: "_index", data: names }), "string-array");
    encoded(frame.create_dataset({ name: field, data: Int32Array.from(names.keys(), value) }), "array");
  };
  addFrame("obs", cells, "cell", "class", (cell) => cell % KINDS);
  addFrame("var", genes, "gene", "number", (gene) => gene);
  encoded(file, "anndata", "0.1.0");
  file.close();
  renameSync(`${path}.${process.pid}`, path);
  return path;
}
