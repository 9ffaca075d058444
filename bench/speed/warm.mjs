// Times one cluster() call, after a small one has loaded the code and the driver. usage: warm.mjs FILE BACKEND METHOD
import { cluster, readTable } from "../../dist/index.js";

const [file, backend, method] = process.argv.slice(2);
const table = await readTable(file);
const options = { method, backend };
await cluster(table, { ...options, ensembles: 2, sample: 10_000 });

const stages = {};
const start = performance.now();
let running = { stage: "start", since: start };
function enter(stage) {
  const now = performance.now();
  stages[running.stage] = (stages[running.stage] ?? 0) + (now - running.since) / 1000;
  running = { stage, since: now };
}
await cluster(table, { ...options, onProgress: ({ stage }) => enter(stage) });
enter("");
console.log(JSON.stringify({ seconds: (running.since - start) / 1000, stages }));
