// The ablation: the default method without some of its optional rules. `RULES` is no part of the library's interface,
// so this makes a bundle of its own that exports both.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { rolldown } from "rolldown";
import { root } from "../../scripts/lib/programs.mjs";
import { embed } from "../../scripts/plugins.mjs";
import { markdownTable } from "../lib/markdown.mjs";
import { SUITES } from "./suites.mjs";

const source = (path) => JSON.stringify(join(root, "src", path));

/** A worker would have its own copy of `RULES`, and a long job starts one even on one thread. This pool has none. */
const MODULES = {
  "\0entry": `export * from ${source("index.ts")}; export { RULES } from ${source("selection/tuning.ts")};`,
  "\0pool": `import { Pool as Threaded } from ${source("runtime/pool.ts")};
    export class Pool extends Threaded { constructor(tasks, script) { super(tasks, script, 0); } }`,
  // Only Vite reads the report's style sheet, and no suite makes a report.
  "\0style": 'export default "";',
};

const ablationPlugin = {
  name: "stablek:ablation",
  resolveId(id, importer) {
    if (Object.hasOwn(MODULES, id)) return id;
    if (id.endsWith(".css?inline")) return "\0style";
    return id.endsWith("/runtime/pool.ts") && importer !== "\0pool" ? "\0pool" : null;
  },
  load: (id) => MODULES[id] ?? null,
};

/** The library with its `RULES`, all on the calling thread. */
export async function libraryWithRules() {
  // Several ablations may run side by side.
  const dir = join(root, "bench/out", `rules-${process.pid}`);
  process.on("exit", () => rmSync(dir, { recursive: true, force: true }));
  const bundle = await rolldown({
    input: { index: "\0entry" },
    platform: "node",
    external: ["webgpu"],
    checks: { bundlerTimings: false },
    plugins: [ablationPlugin, ...embed("node")],
  });
  await bundle.write({ dir });
  await bundle.close();
  return import(pathToFileURL(join(dir, "index.js")));
}

const rulesInUse = (rules) => Object.keys(rules).filter((name) => rules[name] === true);

export function switchOff({ RULES }, names) {
  const known = rulesInUse(RULES);
  for (const name of names) {
    if (!known.includes(name))
      throw new Error(`There is no rule "${name}". Choose from ${known.join(", ")}.`);
    RULES[name] = false;
  }
}

/** Yields, per suite, a table of its headlines with all the rules, and with each switched off in turn. */
export async function* ablate(bench, suites) {
  const { RULES } = bench.library;
  const rules = rulesInUse(RULES);
  const measure = async (suite) => (await SUITES[suite].run(bench, {})).headlines;
  for (const suite of suites) {
    const whole = await measure(suite);
    const lines = [["nothing", ...whole.map(({ text }) => text)]];
    for (const rule of rules) {
      RULES[rule] = false;
      const headlines = await measure(suite);
      RULES[rule] = true;
      lines.push([rule, ...headlines.map(({ text }, at) => (text === whole[at].text ? "=" : text))]);
    }
    yield [suite, markdownTable(["Without", ...whole.map(({ name }) => name)], lines)];
  }
}
