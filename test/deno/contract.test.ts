// The contract on a second WebGPU: Deno's, which like Firefox's is wgpu and naga, not Dawn and Tint.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { rolldown } from "rolldown";
import { afterAll } from "vitest";
import { embed } from "../../scripts/plugins.mjs";
import { Step } from "../../src/core/progress.ts";
import { backendContract } from "../backend/contract.ts";
import { root } from "../support/command.ts";
import { decode, encode } from "./wire.ts";

const file = join(root, "build/deno-server.mjs");
const input = join(root, "test/deno/server.ts");
const bundle = await rolldown({
  input,
  platform: "browser",
  external: [/^node:/],
  plugins: embed("browser"),
});
await bundle.write({ file, codeSplitting: false });

const deno = spawn(process.env.STABLEK_DENO, ["run", "--no-config", "--unstable-webgpu", file], {
  stdio: ["pipe", "pipe", "inherit"],
});
const replies = createInterface({ input: deno.stdout })[Symbol.asyncIterator]();
afterAll(() => deno.stdin.end());

/** Points and plans hold functions, so they cross as what those give. A step is made anew there. */
function flatten(value) {
  if (value instanceof Step) return { isStep: true };
  if (value?.slice && value.columns) return { held: value.slice(0, value.rows), columns: value.columns };
  return value?.[0]?.member
    ? value.map((plan) => ({ ...plan, drawn: Array.from(plan.ks, (_, at) => plan.member(at)) }))
    : value;
}

async function call(method, args) {
  deno.stdin.write(encode({ method, args: args.map(flatten) }));
  const { value: line, done } = await replies.next();
  if (done) throw new Error("Deno has stopped.");
  const { value, error } = decode(line);
  if (error) throw new Error(error);
  return value;
}

const METHODS = [
  "project",
  "neighbours",
  "searchCells",
  "label",
  "kMeans",
  "trees",
  "histograms",
  "meanAdjustedRand",
  "consensusMatrix",
];
const remote = Object.fromEntries(METHODS.map((method) => [method, (...args) => call(method, args)]));

// Each call sends its own copy of the partitions, so there is nothing here to release.
backendContract(() => ({ ...remote, release: async () => {} }));
