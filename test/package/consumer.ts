// A user's project with the package installed in it.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { npm, quietly } from "../../scripts/lib/programs.mjs";
import { root } from "../support/command.ts";

export const EXPORTS = [
  "InputError",
  "adjustedRand",
  "benchmark",
  "cluster",
  "consensusMatrix",
  "generate",
  "listColumns",
  "pooledTree",
  "predict",
  "readTable",
  "report",
  "study",
  "sweep",
  "validate",
];

export const iris = join(root, "data/iris.csv");
export const SMALL_RUN = [
  "run",
  iris,
  "--truth",
  "class",
  "--method",
  "paper",
  "--k-max",
  "5",
  "--ensembles",
  "8",
];

/** An empty folder that is removed when the calling file's tests end. */
export function emptyFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "stablek-")));
  afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Packs the package as `npm test` built it into `folder`, and gives npm's account of the tarball. */
export function packInto(folder) {
  const args = ["pack", "--ignore-scripts", "--json", "--pack-destination", folder];
  const [packed] = Object.values(JSON.parse(npm(args, { cwd: root })));
  return { path: join(folder, packed.filename), files: packed.files.map((file) => file.path) };
}

export function install(folder, ...args) {
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  npm(["install", "--prefer-offline", "--no-audit", "--no-fund", ...args], { cwd: folder });
}

/** `npx stablek …`, which may not fetch anything. */
export function npx(folder, args) {
  return npm(["exec", "--no", "--", "stablek", ...args], { cwd: folder });
}

const PROGRAM = `
import { cluster, type ClusterOptions, type ClusterResult, InputError, readTable, type Table } from "stablek";
const options: ClusterOptions = { kMax: 5, onProgress: ({ fraction }) => fraction.toFixed(2) };
const table: Table = await readTable("iris.csv", { truth: "class" });
const result: ClusterResult = await cluster(table, options);
export const error: Error = new InputError(result.k.toFixed());
// @ts-expect-error
await cluster(table, { kMax: "five" });
// @ts-expect-error
result.noSuchField;
`;

/** What must work in `folder`, however the package got there. */
export function testInstalled(folder) {
  test.each(["cpu", "webgpu"])("npx stablek run clusters iris on %s", (backend) => {
    const result = JSON.parse(npx(folder, [...SMALL_RUN, "--backend", backend, "--json"]));
    expect(result.backend.name).toBe(backend);
    expect(result.k).toBe(2);
    expect(result.labels).toHaveLength(150);
  });

  test("an import gives the documented names, clusters, and lets Node exit", () => {
    const program = `
      import * as stablek from "stablek";
      const rows = Array.from({ length: 40 }, (_, at) => [(at % 2) * 100 + Math.sin(at), Math.cos(at)]);
      const { labels } = await stablek.cluster(rows, { method: "paper", kMax: 4, ensembles: 4 });
      console.log(JSON.stringify({ names: Object.keys(stablek), labels }));`;
    writeFileSync(join(folder, "use.js"), program);
    const { names, labels } = JSON.parse(
      quietly(process.execPath, ["use.js"], { cwd: folder, timeout: 120_000 }),
    );
    expect(names).toEqual(EXPORTS);
    expect(labels).toEqual(Array.from({ length: 40 }, (_, at) => at % 2));
  });

  test("the types check a strict program, with no other types installed", () => {
    writeFileSync(join(folder, "use.ts"), PROGRAM);
    const compilerOptions = { strict: true, module: "nodenext", target: "es2022", types: [], noEmit: true };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["use.ts"] }));
    const tsc = [join(root, "node_modules/typescript/bin/tsc"), "--skipDefaultLibCheck"];
    expect(quietly(process.execPath, tsc, { cwd: folder })).toBe("");
  });
}
