import { join } from "node:path";
import { runnerImport } from "vite";
import { root } from "./programs.mjs";

/** A TypeScript module of the project, by its path from the root. */
export const load = async (path) => (await runnerImport(join(root, path), { root, logLevel: "warn" })).module;
