// A fresh Vite app, with no configuration, that imports the tarball.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, createServer, preview } from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium, openPage } from "../support/chromium.ts";
import { EXPORTS, emptyFolder, install, iris, packInto } from "./consumer.ts";

const folder = emptyFolder();
const app = { root: folder, configFile: false, logLevel: "warn" };
const MAIN = `
import * as stablek from "stablek";
const csv = ${JSON.stringify(readFileSync(iris, "utf8"))};
const small = { method: "paper", kMax: 5, ensembles: 8 };
const read = () => stablek.readTable(new File([csv], "iris.csv"), { truth: "class" });
Object.assign(window, { stablek, csv, small, read });`;

let browser;

beforeAll(async () => {
  install(folder, packInto(folder).path);
  const page = '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.js"></script>';
  writeFileSync(join(folder, "index.html"), page);
  writeFileSync(join(folder, "main.js"), MAIN);
  browser = await launchChromium({ webgpu: true });
});
afterAll(() => browser?.close());

/** Opens the app from the server that `start` gives, for the tests of the calling `describe`. */
function openApp(start) {
  const opened = {};
  beforeAll(async () => {
    const server = await start();
    Object.assign(opened, await openPage(browser, server.resolvedUrls.local[0]));
    await opened.page.waitForFunction("window.stablek");
    return () => opened.page.close().then(() => server.close());
  });

  test.each(["cpu", "webgpu"])(
    "it clusters iris on %s, with no error and no outside request",
    async (backend) => {
      const result = await opened.page.evaluate(
        async (backend) => stablek.cluster(await read(), { ...small, backend }),
        backend,
      );
      expect(result).toMatchObject({ k: 2, backend: { name: backend } });
      expect(result.labels).toHaveLength(150);
      expect([...opened.errors, ...opened.foreignRequests]).toEqual([]);
    },
  );
  return opened;
}

describe("under vite dev", () => {
  openApp(async () => (await createServer(app)).listen());
});

describe("after vite build", () => {
  const opened = openApp(async () => {
    await build({ ...app, build: { chunkSizeWarningLimit: 5000 } });
    return preview(app);
  });
  const inPage = (work, argument) => opened.page.evaluate(work, argument);

  test("it has the same names as in Node", async () => {
    expect(await inPage(() => Object.keys(stablek).sort())).toEqual(EXPORTS);
  });

  test("every long call works with no WebAssembly and no GPU on the page's own thread", async () => {
    const outcome = await inPage(async () => {
      const { Instance } = WebAssembly;
      const { requestAdapter } = GPU.prototype;
      WebAssembly.Instance = GPU.prototype.requestAdapter = undefined;
      try {
        const table = await read();
        const result = await stablek.cluster(table, small);
        const tiny = { kMax: 5, ensembles: 4 };
        const { labels } = await stablek.predict(result.model, table);
        return {
          agreement: stablek.adjustedRand(labels, result.labels),
          consensusRows: (await stablek.consensusMatrix(table, tiny)).rows,
          merges: (await stablek.pooledTree(table, tiny)).merges.length,
          validated: await stablek.validate(table, { clusters: { found: result.labels } }),
          studied: await stablek.study([{ name: "iris", rows: table }], tiny),
          swept: await stablek.sweep(table, { ...tiny, method: "paper", seeds: 2 }),
        };
      } finally {
        WebAssembly.Instance = Instance;
        GPU.prototype.requestAdapter = requestAdapter;
      }
    });
    expect(outcome.agreement).toBeGreaterThan(0.95);
    expect(outcome).toMatchObject({
      consensusRows: 150,
      merges: 149,
      validated: { clusterings: [{ name: "found" }] },
      studied: { sets: [{ name: "iris" }] },
      swept: { runs: [{ seed: 0 }, { seed: 1 }] },
    });
  });

  test("a result keeps its details and model out of JSON, and makes a report", async () => {
    const { keys, rows, model, html } = await inPage(async () => {
      const result = await stablek.cluster(await read(), small);
      const html = await stablek.report(result);
      return {
        keys: Object.keys(JSON.parse(JSON.stringify(result))),
        rows: result.details.table.rows,
        model: { ...result }.model,
        html,
      };
    });
    expect(keys).not.toContain("details");
    expect(keys).not.toContain("model");
    expect(rows).toBe(150);
    expect(model.formatVersion).toBe(3);
    expect(html).toMatch(/^<!doctype html>/i);
  });

  test("readTable takes a Response and a stream", async () => {
    const rows = await inPage(() => {
      const sources = [new Response(csv), new Blob([csv]).stream()];
      return Promise.all(sources.map(async (source) => (await stablek.readTable(source)).rows));
    });
    expect(rows).toEqual([150, 150]);
  });

  test("progress rises to 1", async () => {
    const fractions = await inPage(async () => {
      const seen = [];
      await stablek.cluster(await read(), { ...small, onProgress: ({ fraction }) => seen.push(fraction) });
      return seen;
    });
    expect(fractions.length).toBeGreaterThan(3);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBeCloseTo(1, 9);
  });

  test("bad input rejects with an InputError that names the cause", async () => {
    const messages = await inPage(async () => {
      const table = await read();
      const calls = [[table, { kMax: 1 }], [table, { signal: "stop" }], [new Proxy(table, {})]];
      const message = (error) => error instanceof stablek.InputError && error.message;
      return Promise.all(calls.map((args) => stablek.cluster(...args).catch(message)));
    });
    expect(messages).toEqual([/kMax/, /AbortSignal/, /proxies/].map((words) => expect.stringMatching(words)));
  });

  test.each(["cpu", "webgpu"])(
    "aborting on %s rejects with the reason, and cuts the worker short",
    async (backend) => {
      const outcome = await inPage(async (backend) => {
        const { Worker: RealWorker } = window;
        const lastMessage = new Promise((resolve) => {
          window.Worker = class extends RealWorker {
            constructor(url) {
              super(url);
              this.addEventListener("message", ({ data }) => {
                this.last = data;
              });
            }
            terminate() {
              super.terminate();
              window.Worker = RealWorker;
              resolve(this.last);
            }
          };
        });
        const controller = new AbortController();
        const onProgress = ({ stage }) => stage === "members" && controller.abort("enough");
        const options = {
          ...small,
          ensembles: backend === "cpu" ? 2000 : 40,
          backend,
          onProgress,
          signal: controller.signal,
        };
        const reason = await stablek
          .cluster(stablek.generate("uniform", { rows: 200 }), options)
          .catch((reason) => reason);
        return { reason, workerEndedWith: (await lastMessage).error?.name };
      }, backend);
      expect(outcome).toEqual({ reason: "enough", workerEndedWith: "AbortError" });
      expect(opened.errors).toEqual([]);
    },
  );
});
