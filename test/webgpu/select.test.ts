import { spawnSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { repaysGpu } from "../../src/backend/cost.ts";
import { openBackend } from "../../src/backend/select.ts";
import { toText } from "../../src/core/messages.ts";
import { ModuleError } from "../../src/platform/node/dawn.ts";
import * as platform from "../../src/platform/node/gpu.ts";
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
    [large, 32, true],
    [{ ...large, rows: 10_000 }, 2, true],
    [{ ...large, rows: 10_000 }, 32, false],
    // The CPU takes a short, wide table from its distances, unless members see only some columns.
    [{ ...small, rows: 500, columns: 5000 }, 4, false],
    [{ ...small, rows: 500, columns: 5000, resamplesColumns: true }, 4, true],
    [{ ...small, rows: 2000, columns: 50, labelled: 1e6 }, 4, true],
  ])("for %j on %i cores, whether auto looks for a GPU is %s", (workload, cores, looks) => {
    expect(repaysGpu(workload, cores)).toBe(looks);
  });

  test("the rows that cross to a GPU count against it", () => {
    expect(repaysGpu({ ...small, members: 0, projected: 2e9 }, 2)).toBe(false);
    expect(repaysGpu({ ...small, columns: 50, linked: 1e6 }, 2)).toBe(true);
    expect(repaysGpu({ ...small, columns: 50, linked: 1e6 }, 64)).toBe(false);
  });

  describe("on hardware", () => {
    /** Passes the test's adapter off as a GPU, with these parts replaced. */
    async function withGpu(parts, use) {
      const found = await platform.findAdapter({ software: true });
      const { limits, features } = found;
      const requestDevice = (wanted) => found.requestDevice(wanted);
      const adapter = { info: { description: "A card" }, limits, features, requestDevice, ...parts(found) };
      const spy = vi.spyOn(platform, "findAdapter").mockResolvedValue(adapter);
      try {
        await use();
      } finally {
        spy.mockRestore();
      }
    }
    async function opened(workload, hardware) {
      const backend = await openBackend(workload, hardware);
      await backend.dispose();
      return { name: backend.info.name, said: backend.messages.map((each) => [each.code, toText(each)]) };
    }

    test("auto warns of a GPU that does not open", () =>
      withGpu(
        () => ({ requestDevice: () => Promise.reject(new Error("no memory")) }),
        async () =>
          expect(await opened(large, {})).toEqual({
            name: "cpu",
            said: [["gpu-failed", expect.stringMatching(/A card, did not open \(no memory\)/)]],
          }),
      ));

    test("a GPU opens that offers buffers of 2^64 bytes", () =>
      withGpu(
        (found) => ({
          limits: {
            maxBufferSize: 2 ** 64,
            maxStorageBufferBindingSize: found.limits.maxStorageBufferBindingSize,
          },
        }),
        async () => expect(await opened(large, {})).toEqual({ name: "webgpu", said: [] }),
      ));

    test("the threads have no say in the back end", async () => {
      const workload = { ...large, rows: 10_000 };
      expect(repaysGpu(workload, 1)).not.toBe(repaysGpu(workload, 1024));
      for (const threads of [1, 1024]) {
        const expected = repaysGpu(workload) ? "webgpu" : "cpu";
        await withGpu(
          () => ({}),
          async () => expect((await opened(workload, { threads })).name).toBe(expected),
        );
      }
    });

    test("auto says why it passes over a GPU that was named, and is silent where all are hidden", async () => {
      vi.stubEnv("CUDA_VISIBLE_DEVICES", "MIG-4b5c");
      const named = await opened(large, {});
      vi.stubEnv("CUDA_VISIBLE_DEVICES", "");
      const [hidden, cause] = [
        await opened(large, {}),
        await platform.findAdapter({ software: false }).catch(String),
      ];
      vi.unstubAllEnvs();
      expect(named).toEqual({
        name: "cpu",
        said: [["note", expect.stringMatching(/cannot be used.*MIG/)]],
      });
      expect(hidden).toEqual({ name: "cpu", said: [] });
      expect(cause).toContain("hides every GPU");
    });
  });

  test("STABLEK_ADAPTER chooses an adapter by its name, and a wrong one lists them", () => {
    const doctor = (name) =>
      JSON.parse(stablek(["doctor", "--json"], { env: { ...process.env, STABLEK_ADAPTER: name } }).stdout);
    const { adapter, problem } = doctor("No such card");
    expect(adapter).toBeNull();
    const [, name] = /names no adapter.*name: '([^']+)'/.exec(problem);
    expect(doctor(name).selfTest).toBe("passed");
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
    expect(findings.advice.join()).toMatch(/Vulkan.*MIG/);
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
