import { shellWord } from "../../core/format.ts";
import type { JobArray } from "../slurm.ts";

/** Ascending numbers as `--array` takes them: `0-2,5`. */
function ranges(numbers: number[]): string {
  const spans: [number, number][] = [];
  for (const number of numbers) {
    const last = spans.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else spans.push([number, number]);
  }
  return spans.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(",");
}

/** A job's name is this, then its offset. So the queue alone says which runs are under way. */
export function jobPrefix(id: string): string {
  return `stablek-${id}-`;
}

/** The options of `sbatch`. No path is among them, and `resources` were checked to be single plain words. */
export function jobOptions({ id, offset, runs, resources }: JobArray): string[] {
  const { threads, ...requests } = resources;
  const options = {
    "job-name": jobPrefix(id) + offset,
    array: ranges(runs.map((run) => run - offset)),
    nodes: 1,
    ntasks: 1,
    "cpus-per-task": threads,
    ...requests,
  };
  return Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : `--${name}=${value}`,
  );
}

/** `command` is the path of stablek's own script. */
export function jobScript(array: JobArray, command: string): string {
  const words = [process.execPath, command, "task", array.folder].map(shellWord);
  const run = `"$((${array.offset} + SLURM_ARRAY_TASK_ID))"`;
  const gpus = array.resources.gpus ? " --has-gpus" : "";
  return `#!/bin/sh
${jobOptions(array)
  .map((option) => `#SBATCH ${option}`)
  .join("\n")}

exec ${words.join(" ")} ${run} --backend ${array.backend}${gpus} --threads "\${SLURM_CPUS_PER_TASK:-1}"
`;
}
