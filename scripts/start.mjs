// `npm start`: sets the project up, then becomes the `stablek` command. With no arguments it clusters iris.
import { join } from "node:path";
import { root } from "./lib/programs.mjs";
import { ensureBuilt, orExit } from "./lib/setup.mjs";

await orExit(ensureBuilt);

// npm runs scripts in the project's folder; paths are meant from where the user stands.
if (process.env.npm_lifecycle_event === "start" && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);

process.argv[1] = join(root, "dist/cli.js");
if (process.argv.length === 2) {
  console.log("Clustering the example table data/iris.csv. For your own: npm start -- run FILE\n");
  process.argv.push("run", join(root, "data/iris.csv"), "--truth", "class");
}
await import("../dist/cli.js");
