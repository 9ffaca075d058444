import type { Grid } from "../core/csv.ts";
import { SIZE_NAMES, type SweepResult } from "./result.ts";

/** How `sweep.csv` starts. */
export const SWEEP_HEADER = new RegExp(`^${SIZE_NAMES.join()},seed,.*,seconds_\\w+\\n`);

/** A line per run. Peak memory and the timings come last, and only they differ between two sweeps of one grid. */
export function sweepGrid({ runs, options, backend }: SweepResult): Grid {
  const stages = [...new Set(runs.flatMap(({ seconds }) => Object.keys(seconds)))];
  const isMeasured = runs.some(({ peakMemoryMb }) => peakMemoryMb);
  const lines = runs.map(({ seconds, peakMemoryMb, ...run }) => ({
    ...run,
    method: run.method ?? options.method,
    backend: backend.name,
    ...(isMeasured && { peak_memory_mb: peakMemoryMb }),
    ...Object.fromEntries(
      stages.map((stage) => [
        `seconds_${stage.replaceAll(" ", "_")}`,
        Number((seconds[stage] ?? 0).toFixed(4)),
      ]),
    ),
  }));
  return [Object.keys(lines[0]), lines.map(Object.values)];
}
