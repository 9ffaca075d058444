// Times a checkout's shaders on finding each row's nearest, after a small search has compiled them.
// usage: neighbours.mjs CHECKOUT FILE.npy
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "npyjs";

const WANTED = 16;
const [checkout, file] = process.argv.slice(2);
const importFrom = (path) => import(pathToFileURL(path));

// The back end is no part of the library's interface, so it is bundled from the source.
const { embed } = await importFrom(join(checkout, "scripts/plugins.mjs"));
const { rolldown } = await importFrom(createRequire(join(checkout, "package.json")).resolve("rolldown"));
const [entry, bundled] = ["neighbours.ts", "neighbours.mjs"].map((name) => join(checkout, "build", name));
const modules = ["backend/select", "core/progress", "linalg/points", "graph/nearest"]
  .map((name) => `../src/${name}.ts`)
  .filter((path) => existsSync(join(checkout, "build", path)));
writeFileSync(entry, modules.map((path) => `export * from "${path}";`).join("\n"));
const bundle = await rolldown({ input: entry, platform: "node", plugins: embed("node"), logLevel: "silent" });
await bundle.write({ file: bundled, codeSplitting: false });
const { openBackend, Step, heldPoints, nearestNeighbours } = await importFrom(bundled);

const { data, shape } = parse(new Uint8Array(readFileSync(file)).buffer);
const [, columns] = shape;
const backend = await openBackend({ rows: 0, columns, members: 0, kMax: 2 }, { backend: "webgpu" });
async function time(search) {
  await search(data.subarray(0, 5000 * columns));
  const start = performance.now();
  await search(data);
  return (performance.now() - start) / 1000;
}
const exact = await time((points) =>
  backend.neighbours(heldPoints(points, columns), points, WANTED, new Step()),
);
const all =
  nearestNeighbours &&
  (await time((points) => nearestNeighbours(backend, points, columns, WANTED, 0, new Step())));
await backend.dispose();
console.log(JSON.stringify({ exact, all }));
