import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { embed } from "../scripts/plugins.mjs";

export default defineConfig({
  root: fileURLToPath(new URL(".", import.meta.url)),
  // Relative addresses let the site live under any sub-path.
  base: "./",
  cacheDir: "../build/demo-cache",
  plugins: embed("browser"),
  build: { target: "es2022" },
});
