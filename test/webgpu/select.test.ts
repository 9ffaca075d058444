import { spawnSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openBackend, repaysGpu } from "../../src/backend/select.ts";
import { condition } from "../../src/core/condition.ts";
import { root, scratch, stablek } from "../support/command.ts";
import { makeBlobs } from "../support/samples.ts";
import { cpu } from "./open.ts";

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
  test("auto looks for a GPU for many rows or many columns, but not for a small job", () => {
    expect([small, large, { ...small, rows: 2000, columns: 768 }].map(repaysGpu)).toEqual([
      false,
      true,
      true,
    ]);
  });

  test("auto keeps a table on the CPU if the GPU would refuse its wild values", () => {
    const blobs = makeBlobs({ seed: 2, rows: 100, columns: 3 });
    expect(repaysGpu({ ...large, data: condition(blobs) })).toBe(true);
    blobs.data[100] = 1e20;
    expect(repaysGpu({ ...large, data: condition(blobs) })).toBe(false);
  });

  test("auto takes an adapter only if it is hardware, and webgpu takes any", async () => {
    const asked = await openBackend("webgpu", small, cpu);
    const automatic = await openBackend("auto", large, cpu);
    expect(asked.info.name).toBe("webgpu");
    expect(automatic.info.name).toBe(asked.info.software ? "cpu" : "webgpu");
    expect(await openBackend("auto", small, cpu)).toBe(cpu);
    expect(await openBackend("cpu", large, cpu)).toBe(cpu);
    await Promise.all([asked.dispose(), automatic.dispose()]);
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
    expect(stdout).toMatch(/"webgpu" did not load \(Cannot find.*--omit=optional/s);
  });
});
