// `npm run docs:api [-- FOLDER]`: writes the API reference from dist/index.d.ts. Any warning fails it.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { root } from "./lib/programs.mjs";
import { ensureBuilt, orExit } from "./lib/setup.mjs";

/** What the options' types are derived with. The reference shows the outcome, and not these. */
const MACHINERY = /^(Check|Option\$\d|ValueOf|Defaulted|Options|Settings)$/;

/** The declarations, with the types that exports refer to put in a namespace, so that they get pages. */
function withParts(declarations) {
  const hidden = declarations.matchAll(/^(?:interface|type|declare class) ([\w$]+)/gm);
  const parts = Array.from(hidden, ([, name]) => name).filter((name) => !MACHINERY.test(name));
  return `${declarations}
/** The types of fields and arguments that cannot be imported by name. */
export declare namespace Parts { export { ${parts.join(", ")} }; }
`;
}

await orExit(async () => {
  ensureBuilt({ all: true });
  const declarations = readFileSync(join(root, "dist/index.d.ts"), "utf8");
  const entry = join(root, "build/api-source/stablek.d.ts");
  const tsconfig = join(root, "build/api-source/tsconfig.json");
  mkdirSync(join(root, "build/api-source"), { recursive: true });
  writeFileSync(entry, withParts(declarations));
  const compilerOptions = { target: "ES2023", module: "ESNext", strict: true, types: [] };
  writeFileSync(tsconfig, JSON.stringify({ compilerOptions, files: [entry] }));

  const out = resolve(process.argv[2] ?? join(root, "build/api"));
  const { Application } = await import("typedoc");
  const typedoc = await Application.bootstrapWithPlugins({
    entryPoints: [entry.replaceAll("\\", "/")],
    tsconfig,
    name: "stablek",
    readme: "none",
    disableSources: true,
    sort: ["kind", "source-order"],
    logLevel: "Warn",
    // `withParts` leaves out only the machinery and the constants that it works on.
    validation: { notExported: false },
  });
  const project = await typedoc.convert();
  if (project) {
    typedoc.validate(project);
    await typedoc.generateDocs(project, out);
  }
  if (!project || typedoc.logger.hasErrors() || typedoc.logger.hasWarnings())
    throw new Error("TypeDoc found the faults above.");
  console.log(`The API reference is at ${join(out, "index.html")}`);
});
