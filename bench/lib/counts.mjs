// Made-up single-cell counts, as an h5ad file.
import { existsSync, renameSync } from "node:fs";
import { uniformSource } from "./blobs.mjs";
import { cachePath } from "./cache.mjs";

const KINDS = 10;
/** The share of genes at which a kind of cell differs from the common profile. */
const OWN_SHARE = 0.03;
/** With these, 5% of the cells of the matrix are not zero. */
const LOG_MEAN = { centre: -4.13, spread: 1.6 };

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
export async function countsFile(cells, genes) {
  const path = cachePath(`counts-${cells}x${genes}.h5ad`);
  if (existsSync(path)) return path;
  const { File, ready } = await import("h5wasm/node");
  await ready;
  const file = new File(`${path}.${process.pid}`, "w");
  const addGroup = (name, attributes, arrays) => {
    const group = file.create_group(name);
    for (const [key, value] of Object.entries(attributes)) group.create_attribute(key, value);
    for (const [key, data] of Object.entries(arrays)) group.create_dataset({ name: key, data });
  };
  const names = (length, prefix) => Array.from({ length }, (_, at) => prefix + at);
  addGroup(
    "X",
    { "encoding-type": "csr_matrix", shape: Int32Array.of(cells, genes) },
    drawCounts(cells, genes),
  );
  const kinds = Int32Array.from({ length: cells }, (_, cell) => cell % KINDS);
  addGroup(
    "obs",
    { _index: "_index", "column-order": ["class"] },
    { _index: names(cells, "cell"), class: kinds },
  );
  addGroup("var", { _index: "_index" }, { _index: names(genes, "gene") });
  file.close();
  renameSync(`${path}.${process.pid}`, path);
  return path;
}
