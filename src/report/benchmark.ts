import { version } from "../../package.json";
import type { Benchmark } from "../backend/benchmark.ts";
import { count } from "../core/format.ts";

/** A benchmark as Markdown that also reads well as plain text, to paste into a report. */
export function formatBenchmark({ cores, adapter, stages }: Benchmark): string {
  const kind = adapter?.software ? "a software adapter, not a GPU, so the tables are small" : "a GPU";
  const heading = `stablek ${version} on ${count(cores, "core")} and ${adapter ? `${adapter.adapter} (${kind})` : "no WebGPU adapter"}.`;
  const figure = (seconds: number | null): string => (seconds === null ? "-" : (1000 * seconds).toFixed(1));
  const lines = [
    ["Stage", "Table", "CPU, ms", "WebGPU, ms", "On the device, ms"],
    ...stages.map(({ stage, workload, cpu, webgpu, device }) => [
      stage,
      workload,
      ...[cpu, webgpu, device].map(figure),
    ]),
  ];
  const widths = lines[0].map((_, at) => Math.max(...lines.map((cells) => cells[at].length)));
  lines.splice(
    1,
    0,
    widths.map((width, at) => (at < 2 ? "-" : ":").padStart(width, "-")),
  );
  const pad = (cell: string, at: number): string =>
    at < 2 ? cell.padEnd(widths[at]) : cell.padStart(widths[at]);
  return [heading, "", ...lines.map((cells) => `| ${cells.map(pad).join(" | ")} |`)].join("\n");
}
