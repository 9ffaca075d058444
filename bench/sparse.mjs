// From the raw counts of an h5ad file, 50,000 cells by 20,000 genes and 5% filled, to labels with no options.
// Target: under 3,000 MB.
import { statSync } from "node:fs";
import { countsFile } from "./lib/counts.mjs";
import { markdownTable } from "./lib/markdown.mjs";
import { measureStablek } from "./lib/measure.mjs";
import { atMost, verdict } from "./speed/tables.mjs";

const [CELLS, GENES] = [50_000, 20_000];

const path = await countsFile(CELLS, GENES);
const { seconds, megabytes, stdout } = measureStablek(["run", path, "--truth", "class", "--json"]);
const { k, accuracy } = JSON.parse(stdout);
const stored = statSync(path).size / 1e6;
const line = [(100 * stored * 1e6) / 8 / CELLS / GENES, seconds, megabytes, megabytes / stored, k, accuracy];
const header = ["Filled, %", "Seconds", "MB", "Times the file", "k", "ARI", "Target"];
console.log(markdownTable(header, [[...line, verdict(atMost(megabytes, 3000, " MB"))]]));
