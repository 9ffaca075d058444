// Vite plugins that put WebAssembly and worker scripts inside the JavaScript, so that users' bundlers
// have no asset to find.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { rolldown } from "rolldown";

const root = fileURLToPath(new URL("..", import.meta.url));
const COMPILER_FLAGS = ["-O3", "--enable", "simd", "--runtime", "stub", "--noAssert", "--use", "abort="];
// These warn of 64-bit addresses and of vectors passed to JavaScript, which we never use; they would bury an error.
const QUIET_FLAGS = ["--disableWarning", "112", "--disableWarning", "201"];

/** Compiles the AssemblyScript module in `folder`, unless `build/` holds the same sources compiled. */
async function compileWasm(folder) {
  const hash = createHash("sha256").update(COMPILER_FLAGS.join(" "));
  for (const name of readdirSync(join(root, "wasm"), { recursive: true }).sort()) {
    const path = join(root, "wasm", name);
    const used = name.startsWith(basename(folder)) || name.startsWith("common");
    if (used && name.endsWith(".ts")) hash.update(readFileSync(path));
  }
  const output = join(root, "build", `${basename(folder)}-${hash.digest("hex").slice(0, 12)}.wasm`);
  if (!existsSync(output)) {
    const { default: asc } = await import("assemblyscript/asc");
    const pending = `${output}.${process.pid}.${Math.random()}`;
    mkdirSync(dirname(output), { recursive: true });
    const { error, stderr } = await asc.main(
      [join(folder, "index.ts"), "-o", "out.wasm", ...COMPILER_FLAGS, ...QUIET_FLAGS],
      {
        writeFile: (_name, bytes) => writeFileSync(pending, bytes),
      },
    );
    if (error) throw new Error(`${folder}: ${stderr.toString() || error.message}`);
    renameSync(pending, output);
  }
  return readFileSync(output);
}

/** `import base64 from "wasm:kernels"` gives `wasm/kernels/index.ts`, compiled. */
function wasmPlugin() {
  const modules = new Map();
  return {
    name: "stablek:wasm",
    enforce: "pre",
    resolveId: (id) => (id.startsWith("wasm:") ? `\0${id}` : null),
    async load(id) {
      if (!id.startsWith("\0wasm:")) return null;
      if (!modules.has(id)) modules.set(id, compileWasm(join(root, "wasm", id.slice("\0wasm:".length))));
      return `export default "${(await modules.get(id)).toString("base64")}";`;
    },
  };
}

/** The files bundled into scripts so far, for the licence notices. */
export const scriptModules = new Set();

/** `import script from "./worker.ts?script"` gives that module and its imports as one classic script. */
function scriptPlugin(platform) {
  return {
    name: "stablek:script",
    enforce: "pre",
    async resolveId(id, importer) {
      if (!id.endsWith("?script")) return null;
      const resolved = await this.resolve(id.slice(0, -"?script".length), importer);
      return resolved && `\0script:${resolved.id}.js`;
    },
    async load(id) {
      if (!id.startsWith("\0script:")) return null;
      const input = id.slice("\0script:".length, -".js".length);
      const bundle = await rolldown({ input, platform, plugins: embed(platform) });
      const format = platform === "node" ? "cjs" : "iife";
      const { output } = await bundle.generate({ format, minify: true, codeSplitting: false });
      for (const file of output[0].moduleIds) scriptModules.add(file);
      await bundle.close();
      return `export default ${JSON.stringify(output[0].code)};`;
    },
  };
}

/** `import code from "./kernel.wgsl"` gives the shader's text. */
const shaderPlugin = {
  name: "stablek:shader",
  enforce: "pre",
  load: (id) => (id.endsWith(".wgsl") ? `export default ${JSON.stringify(readFileSync(id, "utf8"))};` : null),
};

const wasm = wasmPlugin();

/** The plugins that any bundle of the source needs; `platform` is "node" or "browser". */
export function embed(platform) {
  return [wasm, shaderPlugin, scriptPlugin(platform)];
}
