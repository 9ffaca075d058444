import { spawnSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { repaysGpu } from "../../src/backend/cost.ts";
import { openBackend } from "../../src/backend/select.ts";
import { ModuleError } from "../../src/platform/node/dawn.ts";
import { root, scratch, stablek } from "../support/command.ts";

const small = { rows: 150, columns: 4, members: 2500, kMax: 20 };
const large = { ...small, rows: 100_000, columns: 16 };
const iris = [
  "run",
  join(root, "data/iris.csv"),
  "--method",
  "paper",
  "--ensembles",
  "4",
  "--k-max",
  "5",
  "--json",
];
const withDriver = (manifest) => ({ env: { ...process.env, VK_ICD_FILENAMES: manifest }, timeout: 200_000 });

/** Runs a copy of the command that has no `webgpu` package beside it. */
function withoutModule(args) {
  const folder = scratch();
  cpSync(join(root, "dist"), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  return spawnSync(process.execPath, [join(folder, "cli.js"), ...args], { encoding: "utf8" });
}

describe("choosing a back end", () => {
  test.each([
    [small, 1, false],
    [large, 2, true],
    [large, 64, true],
    [{ ...large, rows: 10_000 }, 2, true],
    [{ ...large, rows: 10_000 }, 32, false],
    // The CPU takes a short, wide table from its distances, unless members see only some columns.
    [{ ...small, rows: 500, columns: 5000 }, 4, false],
    [{ ...small, rows: 500, columns: 5000, resamplesColumns: true }, 4, true],
    [{ ...small, rows: 2000, columns: 50, labelled: 1e6 }, 4, true],
  ])("for %j on %i cores, whether auto looks for a GPU is %s", (workload, cores, looks) => {
    expect(repaysGpu(workload, cores)).toBe(looks);
  });

  test("a run that succeeds prints nothing of the drivers'", () => {
    // The loader complains of the first driver, and goes on with the second.
    const drivers = [join(scratch(), "missing.json"), process.env.VK_ICD_FILENAMES].filter(Boolean).join(":");
    const { status, stderr } = stablek(
      [...iris, "--backend", "webgpu"],
      withDriver(process.env.VK_ICD_FILENAMES && drivers),
    );
    expect(status).toBe(0);
    expect(stderr).toBe(stablek([...iris, "--backend", "cpu"]).stderr);
  });

  test("auto takes an adapter only if it is hardware, and webgpu takes any", async () => {
    const asked = await openBackend(small, { backend: "webgpu" });
    const others = [
      await openBackend(large, { backend: "auto" }),
      await openBackend(small, { backend: "auto" }),
      await openBackend(large, { backend: "cpu" }),
    ];
    expect(asked.info.name).toBe("webgpu");
    expect(others.map(({ info }) => info.name)).toEqual([
      asked.info.software ? "cpu" : "webgpu",
      "cpu",
      "cpu",
    ]);
    await Promise.all([asked, ...others].map((backend) => backend.dispose()));
  });

  test("webgpu finds an adapter when no driver is named, and the command ends by itself", () => {
    const { status, stdout } = stablek([...iris, "--backend", "webgpu"], withDriver(undefined));
    expect(status).toBe(0);
    expect(JSON.parse(stdout).backend.name).toBe("webgpu");
  });

  test("webgpu never falls back, while a small job does not so much as ask the driver", () => {
    const missing = withDriver(join(scratch(), "missing.json"));
    const forced = stablek([...iris, "--backend", "webgpu"], missing);
    expect(forced).toMatchObject({ status: 1, stdout: "" });
    expect(forced.stderr).toMatch(/missing\.json gives no WebGPU adapter.*doctor/);
    expect(forced.stderr).toContain("vkCreateInstance");
    const automatic = stablek(iris, missing);
    expect(JSON.parse(automatic.stdout).backend.name).toBe("cpu");
    expect(automatic.stderr).not.toContain("vkCreateInstance");
  });
});

describe("doctor", () => {
  test("names the adapter and its limits, and tests it", () => {
    const { status, stdout } = stablek(["doctor"]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Adapter +\w.*GPU\)\n +maxBufferSize \d/);
    expect(stdout).toContain("Self-test  passed");
  });

  test("says why there is no adapter, and how to get one", () => {
    const { status, stdout } = stablek(["doctor", "--json"], withDriver(join(scratch(), "missing.json")));
    const findings = JSON.parse(stdout);
    expect(status).toBe(0);
    expect(findings).toMatchObject({ adapter: null, selfTest: null });
    expect(findings.problem).toContain("VK_ICD_FILENAMES");
    expect(findings.advice.join()).toContain("Vulkan");
  });

  test("says so when the optional package did not load", () => {
    const { status, stdout } = withoutModule(["doctor"]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/"webgpu" did not load: it is not installed.*--omit=optional/s);
  });

  test.each([
    ["/lib64/libc.so.6: version `GLIBC_2.34' not found (required by dawn.node)", /glibc 2\.34.*container/s],
    [
      "/lib64/libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by dawn.node)",
      /C\+\+ library.*conda-forge/s,
    ],
    [
      "dlopen(dawn.node, 0x0001): Symbol not found: _x\n  (built for macOS 26.0 which is newer than running OS)",
      /macOS 26, and.*Update/s,
    ],
  ])("names the true cause of %j", (said, expected) => {
    const { message, advice } = new ModuleError(new Error(said));
    expect([message, ...advice].join("\n")).toMatch(expected);
    expect(advice.join()).not.toContain("--omit=optional");
  });

  test("--bench times every stage on both back ends, and on the device itself", () => {
    const { status, stdout } = stablek(["doctor", "--bench", "--json"]);
    expect(status).toBe(0);
    const { bench } = JSON.parse(stdout);
    expect(bench.map(({ stage }) => stage)).toEqual(
      expect.arrayContaining(["k-means", "neighbours", "labelling"]),
    );
    for (const { cpu, webgpu, device } of bench) expect(Math.min(cpu, webgpu, device)).toBeGreaterThan(0);
  });
});
