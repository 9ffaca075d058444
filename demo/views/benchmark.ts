import { benchmark } from "../../src/browser.ts";
import type { Control } from "../../src/core/progress.ts";
import { formatBenchmark } from "../../src/report/benchmark.ts";
import type { Page } from "../../src/report/page.ts";

/** Times both back ends, as `stablek doctor --bench` does. */
export async function benchmarkPage(control: Control): Promise<Page> {
  const code = `${formatBenchmark(await benchmark(control))}\n\n${navigator.userAgent}`;
  const caption =
    "Each stage ran twice, and the second run was timed. The table is Markdown, to paste into a report.";
  return {
    title: "This machine's speed",
    text: [],
    sections: [{ title: "Both back ends, by stage", blocks: [{ title: "Times", code, caption }] }],
  };
}
