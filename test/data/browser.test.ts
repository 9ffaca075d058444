import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { rolldown } from "rolldown";
import { expect, onTestFinished, test } from "vitest";
import { embed } from "../../scripts/plugins.mjs";
import { readTable } from "../../src/prepare/read-table.ts";
import { launchChromium } from "../support/chromium.ts";

const file = (name) => readFileSync(`test/data/files/${name}`);
const iris = readFileSync("data/iris.csv");

test("Chromium reads every format as Node does, and refuses what Node refuses", async () => {
  const bundle = await rolldown({
    input: "src/prepare/read-table.ts",
    platform: "browser",
    plugins: embed("browser"),
    transform: { define: { "import.meta.url": "undefined" } },
  });
  const { output } = await bundle.generate({ format: "iife", name: "reader", codeSplitting: false });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.addScriptTag({ content: output[0].code });
  const readThere = (contents) =>
    page.evaluate(
      async (bytes) => {
        const table = await reader
          .readTable(new File([new Uint8Array(bytes)], "table"))
          .catch((error) => error);
        return table instanceof Error ? String(table) : [[...table.data], table.names, table.notes];
      },
      [...contents],
    );

  const texts = [
    iris,
    gzipSync(iris),
    Buffer.from(`\ufeff${iris}`, "utf16le"),
    Buffer.from('[{"a":1},{"a":2}]'),
  ];
  for (const contents of [
    ...texts,
    ...["report.xlsx", "snappy.parquet", "zstd.parquet", "float32.npy", "csr.h5ad", "tenx-3.h5"].map(file),
  ]) {
    const { data, names, notes } = await readTable(contents);
    expect(await readThere(contents)).toEqual([[...data], names, notes]);
  }
  expect(await readThere(gzipSync(iris).subarray(0, 500))).toMatch(/^InputError: .*truncated/);
  expect(await readThere(Buffer.from("café,x\n1,2\n", "latin1"))).toMatch(/^InputError: .*`encoding/);
});
