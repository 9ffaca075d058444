// What markers and report.html cost beside a default run, each in a fresh process. Needs `npm run build`.
// Targets: a report of at most 5 MB for 50,000 rows; at most 25% added to a run of 10,000 × 2,000.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../scripts/lib/programs.mjs";
import { markdownTable } from "./lib/markdown.mjs";
import { measure } from "./lib/measure.mjs";
import { atMost, verdict } from "./speed/tables.mjs";
import { workload } from "./speed/workload.mjs";

const WORKLOADS = { "50000x16": { megabytes: 5 }, "500x5000": {}, "10000x2000x12x0.3": { added: 25 } };

// Markers and associations are made in the last stage, "profiles". All of that stage is counted as theirs.
const SCRIPT = `
import { cluster, readTable, report } from ${JSON.stringify(pathToFileURL(join(root, "dist/index.js")))};
let described = 0;
const onProgress = ({ stage }) => stage === "profiles" && (described ||= performance.now());
const result = await cluster(await readTable(process.argv[1], { truth: "class" }), { onProgress });
const clustered = performance.now();
const bytes = Buffer.byteLength(await report(result));
console.log(JSON.stringify([described, clustered - described, performance.now() - clustered, bytes]));`;

const lines = Object.entries(WORKLOADS).map(([name, target]) => {
  const { title, file } = workload(name);
  const once = () =>
    JSON.parse(measure(process.execPath, ["--input-type=module", "-e", SCRIPT, file()]).stdout);
  const share = ([run, markers, writing]) => (100 * (markers + writing)) / run;
  const median = Array.from({ length: 3 }, once).sort((a, b) => share(a) - share(b))[1];
  const [added, megabytes] = [share(median), median[3] / 1e6];
  const met = verdict(atMost(added, target.added, "%"), atMost(megabytes, target.megabytes, " MB"));
  return [title, ...median.slice(0, 3).map((milliseconds) => milliseconds / 1000), added, megabytes, met];
});
console.log(
  markdownTable(["Blobs", "Run, s", "Markers, s", "Report, s", "Added, %", "Report, MB", "Target"], lines),
);
