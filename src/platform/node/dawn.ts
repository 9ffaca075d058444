// Loading Dawn, the optional package `webgpu`, and saying why it did not load.
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** What the system's loader says, what that means, and what to do about it. The first that matches holds. */
const CAUSES: { sign: RegExp; cause: string; advice: string[] }[] = [
  {
    sign: /GLIBC_[\d.]+' not found/,
    cause: "it needs glibc 2.34, and this system's is older, as on Rocky 8",
    advice: [
      "Run stablek in a container with a newer system, such as Debian 12 under `apptainer exec --nv`.",
      "A newer C++ library alone does not help here. docs/gpu.md has the steps.",
    ],
  },
  {
    sign: /(?:GLIBCXX|CXXABI)_[\d.]+' not found/,
    cause: "it needs a C++ library with GLIBCXX_3.4.30, and this system's is older, as on Rocky 9",
    advice: [
      "Use conda-forge's Node, which brings its own: micromamba create -n stablek -c conda-forge nodejs",
      "A container with a newer system works too. docs/gpu.md has the steps.",
    ],
  },
  {
    sign: /built for macOS|Symbol not found|newer than running OS/i,
    cause: "it is built for macOS 26, and this system is older",
    advice: ["Update macOS, or use the web page in a browser with WebGPU, which needs no Dawn."],
  },
  {
    sign: /Cannot find (?:package|module)/,
    cause: "it is not installed",
    advice: [
      "With npm, install stablek again without --omit=optional.",
      "For Python, run `python -m stablek add-gpu`; in R, stablek::add_gpu().",
    ],
  },
  {
    sign: /(?:)/,
    cause: "it may have no build for this system",
    advice: ["It has builds for Linux with glibc and for Windows (x64, arm64), and for macOS."],
  },
];

/** The optional package is missing, or was not built for this system. */
export class ModuleError extends Error {
  readonly advice: string[];

  constructor(failure: Error) {
    const { cause, advice } = CAUSES.find(({ sign }) =>
      sign.test(failure.message),
    ) as (typeof CAUSES)[number];
    const [said] = failure.message.split("\n");
    super(`the optional package "webgpu" did not load: ${cause} (${said})`, { cause: failure });
    this.advice = advice;
  }
}

/** Loads an optional module by a name in a variable, which leaves bundlers nothing to follow. */
function importOptional<Module>(name: string): Promise<Module> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ name);
}

/** From the folder `STABLEK_GPU_FOLDER`, which R's package sets, or else from beside this file. */
export async function loadDawn(): Promise<{ create(options: string[]): GPU }> {
  const folder = process.env.STABLEK_GPU_FOLDER;
  try {
    const path = folder && createRequire(resolve(folder, "package.json")).resolve("webgpu");
    return await importOptional(path ? pathToFileURL(path).href : "webgpu");
  } catch (failure) {
    throw new ModuleError(failure as Error);
  }
}
