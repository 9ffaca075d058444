import { blobsFile } from "../lib/blobs.mjs";
import { figure } from "../lib/markdown.mjs";

/** The blobs workload "ROWSxCOLUMNS", which may go on with "xCLUSTERS" (8) and then "xSPREAD" (4). */
export function workload(name) {
  if (!/^[1-9]\d*x[1-9]\d*(x[1-9]\d*(x[\d.]+)?)?$/.test(name))
    throw new Error(`"${name}" is no workload: write it as 1000x8.`);
  const [rows, columns, clusters = 8, spread = 4] = name.split("x").map(Number);
  const structure = { 1: ", no structure", 8: "" }[clusters] ?? `, ${clusters} clusters`;
  const title = `${figure(rows)} × ${figure(columns)}${structure}`;
  return { name, title, rows, columns, file: () => blobsFile(rows, columns, clusters, 1, spread) };
}
