import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dump } from "npyjs";
import { atlas } from "../lib/atlas.mjs";
import { blobs, blobsFile } from "../lib/blobs.mjs";
import { cachePath } from "../lib/cache.mjs";
import { countsFile, KINDS } from "../lib/counts.mjs";
import { figure } from "../lib/markdown.mjs";

/** A cached .npy file of the rows that `draw` yields, and their groups. */
function cachedArray(name, rows, columns, draw) {
  const [path, groups] = ["npy", "groups"].map((ending) => cachePath("workloads", `${name}.${ending}`));
  if (!existsSync(path)) {
    const [data, truth] = [new Float32Array(rows * columns), []];
    for (const { values, cluster, group = cluster } of draw())
      data.set(values, columns * (truth.push(group) - 1));
    mkdirSync(cachePath("workloads"), { recursive: true });
    writeFileSync(groups, JSON.stringify(truth));
    writeFileSync(`${path}.${process.pid}`, new Uint8Array(dump(data, [rows, columns])));
    renameSync(`${path}.${process.pid}`, path);
  }
  return { path, truth: JSON.parse(readFileSync(groups, "utf8")) };
}

/** Each kind's `binary` gives the `path` of an .npy or h5ad file, and its rows' true groups. Blobs are a CSV `file` too. */
const KINDS_OF_TABLE = {
  blobs: (name, rows, columns, clusters = 8, spread = 4) => ({
    words: { 1: ", no structure", 8: "" }[clusters] ?? `, ${clusters} clusters`,
    file: () => blobsFile(rows, columns, clusters, 1, spread),
    binary: () => cachedArray(name, rows, columns, () => blobs(rows, columns, clusters, 1, spread)),
  }),
  atlas: (name, rows, columns, families = 8, groups = 60) => ({
    words: `, ${groups} groups in ${families} families`,
    binary: () => cachedArray(name, rows, columns, () => atlas(rows, columns, families, groups)),
  }),
  counts: (_name, rows, columns) => ({
    words: ", raw counts",
    binary: () => ({
      path: countsFile(rows, columns),
      truth: Array.from({ length: rows }, (_, row) => row % KINDS),
    }),
  }),
};

/**
 * The blobs "ROWSxCOLUMNS", which may go on with "xCLUSTERS" (8) and "xSPREAD" (4); "atlas-ROWSxCOLUMNS", which may go
 * on with "xFAMILIES" (8) and "xGROUPS" (60); or "counts-CELLSxGENES".
 */
export function workload(name) {
  const [, kind = "blobs", shape] =
    /^(?:(atlas|counts)-)?([1-9]\d*x[1-9]\d*(?:x[1-9]\d*(?:x[\d.]+)?)?)$/.exec(name) ?? [];
  if (!shape) throw new Error(`"${name}" is no workload: write it as 1000x8.`);
  const [rows, columns, ...rest] = shape.split("x").map(Number);
  const { words, ...files } = KINDS_OF_TABLE[kind](name, rows, columns, ...rest);
  return { name, title: `${figure(rows)} × ${figure(columns)}${words}`, rows, columns, ...files };
}
