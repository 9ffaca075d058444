// Builds dist/: the command and the library for Node, with every library but the optional ones bundled in.
// `--all` adds the rest of the package: the browser export, the types and the third-party notices.
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { thirdPartyNotices } from "./lib/notices.mjs";
import { root } from "./lib/programs.mjs";
import { sourceDigest, stampPath } from "./lib/setup.mjs";
import { embed, scriptModules } from "./plugins.mjs";

const all = process.argv.includes("--all");
const sources = sourceDigest();
const common = { root, configFile: false, publicDir: false, logLevel: "warn" };
const checks = { bundlerTimings: false };
const output = { chunkFileNames: "chunks/[name]-[hash].js" };
// What every run needs is one file: Node takes about a millisecond to load each.
const everyRun = { name: "run", test: /src[\\/](run[\\/]pipeline|prepare[\\/]read-table)\.ts$/ };
// Less text, in one byte a character, is quicker to parse. Names stay, for stack traces.
const compact = { compress: false, mangle: false, codegen: { removeWhitespace: true, asciiOnly: true } };
const shebang = (chunk) => (chunk.fileName === "cli.js" ? "#!/usr/bin/env node" : "");

const node = await build({
  ...common,
  plugins: embed("node"),
  ssr: { noExternal: true, external: ["webgpu"] },
  build: {
    ssr: true,
    target: "node20",
    rolldownOptions: {
      checks,
      input: { index: "src/index.ts", cli: "src/cli/main.ts" },
      output: { ...output, postBanner: shebang, minify: compact, codeSplitting: { groups: [everyRun] } },
    },
  },
});
chmodSync(join(root, "dist/cli.js"), 0o755);

if (all) {
  const [browser] = await build({
    ...common,
    plugins: embed("browser"),
    build: {
      outDir: "dist/browser",
      target: "es2022",
      minify: false,
      lib: { entry: "src/browser.ts", formats: ["es"], fileName: "index" },
      rolldownOptions: { checks, output },
    },
  });

  const { generateDtsBundle } = await import("dts-bundle-generator");
  const [types] = generateDtsBundle(
    [{ filePath: join(root, "src/index.ts"), output: { noBanner: true, exportReferencedTypes: false } }],
    { preferredConfigPath: join(root, "tsconfig.json") },
  );
  const { withOptionHelp } = await import("./lib/option-help.mjs");
  writeFileSync(join(root, "dist/index.d.ts"), await withOptionHelp(types));

  const modules = [...node.output, ...browser.output].flatMap((chunk) => chunk.moduleIds ?? []);
  writeFileSync(
    join(root, "dist/THIRD-PARTY-NOTICES.txt"),
    thirdPartyNotices([...modules, ...scriptModules]),
  );
}

writeFileSync(stampPath, JSON.stringify({ sources, all }));
