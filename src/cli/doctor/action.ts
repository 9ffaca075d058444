import { benchmark } from "../../backend/benchmark.ts";
import { count } from "../../core/format.ts";
import { formatBenchmark } from "../../report/benchmark.ts";
import { withProgress } from "../progress.ts";
import { print } from "../stdout.ts";
import { type Diagnosis, examine } from "./examine.ts";

function verdict({ adapter, selfTest }: Diagnosis): string {
  if (selfTest === "failed") return "This adapter cannot be trusted.";
  if (!adapter) return "Everything runs on the CPU, which needs no GPU.";
  return adapter.software
    ? "This adapter is slower than the CPU back end, so only --backend webgpu uses it."
    : "Large jobs run on this GPU, and small ones on the CPU.";
}

function describe(diagnosis: Diagnosis): string {
  const { version, node, platform, cores, adapter, selfTest, problem, advice } = diagnosis;
  const lines = [`stablek    ${version} on Node ${node}, ${platform}`, `CPU cores  ${cores}`];
  if (adapter) {
    lines.push(
      `Adapter    ${adapter.name} (${adapter.software ? "software, not a GPU" : "GPU"})`,
      ...Object.entries(adapter.limits).map(([name, value]) => `           ${name} ${count(value)}`),
      `Self-test  ${selfTest}${problem ? `: ${problem}` : ""}`,
    );
  } else lines.push(`Adapter    none: ${problem}`);
  lines.push("", verdict(diagnosis));
  if (advice.length > 0) lines.push("", "To get a GPU working:", ...advice.map((line) => `- ${line}`));
  return lines.join("\n");
}

/** Having no GPU is no fault; having one that computes wrongly is. */
export async function doctor({ json, bench }: { json?: boolean; bench?: boolean }): Promise<void> {
  const diagnosis = await examine();
  if (!json) print(`${describe(diagnosis)}\n`);
  if (diagnosis.selfTest === "failed") process.exitCode = 1;
  const times =
    bench &&
    diagnosis.selfTest !== "failed" &&
    (await withProgress((onProgress) => benchmark({ onProgress })));
  if (json) print(`${JSON.stringify({ ...diagnosis, ...(times && { bench: times.stages }) }, null, 2)}\n`);
  else if (times) print(`\n${formatBenchmark(times)}\n`);
}
