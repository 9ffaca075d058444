// A call from Python and from R on 20,000 × 50, beside the command on the same data as .npy. The three take turns.
// A call is timed inside its language, from the matrix in memory to the result. Target: at most 1.1 times the command.
import { join } from "node:path";
import { installPython, installR, temporaryFolder } from "../scripts/lib/languages.mjs";
import { markdownTable } from "./lib/markdown.mjs";
import { measure, measureStablek } from "./lib/measure.mjs";
import { atMost, verdict } from "./speed/tables.mjs";

const TURNS = 31;
const MAKE = `import numpy as np
from sklearn.datasets import make_blobs
rows = make_blobs(20000, 50, centers=12, cluster_std=5, random_state=0)[0]
np.save("rows.npy", rows)
rows.T.tofile("rows.bin")`;
const PYTHON = `import numpy, stablek, time
rows = numpy.load("rows.npy")
start = time.perf_counter()
stablek.cluster(rows)
print(time.perf_counter() - start)`;
const R = `rows <- matrix(readBin("rows.bin", "double", 1e6), 20000)
library(stablek)
cat(system.time(stablek(rows))[["elapsed"]])`;

const cwd = temporaryFolder();
const plain = { NODE_EXTRA_CA_CERTS: undefined };
const [python, r] = [installPython(cwd), installR(cwd)].map((env) => ({ cwd, env: { ...env, ...plain } }));
measure("python", ["-c", MAKE], python);
const callers = {
  "The command": () => measureStablek(["run", join(cwd, "rows.npy"), "--json"]).seconds,
  Python: () => Number(measure("python", ["-c", PYTHON], python).stdout),
  R: () => Number(measure("Rscript", ["-e", R], r).stdout),
};
const turns = Array.from({ length: TURNS }, () => Object.values(callers).map((time) => time()));
const median = (values) => values.sort((a, b) => a - b)[TURNS >> 1];
const lines = Object.keys(callers).map((name, at) => {
  const ratio = median(turns.map((turn) => turn[at] / turn[0]));
  return [name, median(turns.map((turn) => turn[at])), ratio, at > 0 ? verdict(atMost(ratio, 1.1, "×")) : ""];
});
console.log(markdownTable(["Caller", "Seconds", "Times the command", "Target"], lines));
