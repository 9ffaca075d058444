// Other methods, run beside the default where `--rivals` asks for them.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../../scripts/lib/programs.mjs";
import { findPython } from "../lib/peers.mjs";
import { judge } from "./measures.mjs";

/** Per set, the labels with the best silhouette; none without scikit-learn. */
function silhouetteLabels(sets) {
  const python = findPython(["sklearn"]);
  if (!python) return [];
  const input = JSON.stringify(sets.map(({ rows }) => rows));
  const settings = { input, maxBuffer: 1 << 28, env: { ...process.env, OMP_NUM_THREADS: "1" } };
  return JSON.parse(execFileSync(python, [join(root, "bench/quality/silhouette.py")], settings));
}

/** Per set, each rival's ARI from one run. */
export async function runRivals({ library, options }, sets) {
  const silhouettes = silhouetteLabels(sets);
  const results = [];
  for (const [at, { rows, truth }] of sets.entries()) {
    const paper = judge(await library.cluster(rows, { ...options, method: "paper" }), truth).ari;
    const labels = silhouettes[at];
    results.push({ paper, ...(labels && { silhouette: judge({ labels }, truth).ari }) });
  }
  return results;
}
