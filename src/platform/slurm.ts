import type { Options } from "../options/sets.ts";
import type { RESOURCES } from "../options/table.ts";

/** Some of a folder's runs, as one job array. The task with array index i does run `offset + i`. */
export interface JobArray {
  /** Tells this folder's jobs from all others. */
  id: string;
  /** The absolute path of the folder that the tasks share. */
  folder: string;
  offset: number;
  /** Ascending. */
  runs: number[];
  /** What each task asks of the cluster. `threads` is its CPUs. */
  resources: Options<typeof RESOURCES> & { threads?: number };
  backend: "webgpu" | "cpu";
}

/** A task that the cluster knows of. It forgets one some minutes after its end. */
export interface QueuedTask {
  run: number;
  /** The ID of its array, and its index there. */
  job: number;
  index: number;
  /** Slurm's word for it, such as `PENDING` or `TIMEOUT`. */
  state: string;
  /** Whether it will never run again. */
  ended: boolean;
  /** Why it waits. */
  reason: string;
}

export interface Slurm {
  /** Throws an `InputError` if this machine cannot submit jobs. */
  check(): Promise<void>;
  /** The most tasks in one array; Slurm's default where it does not answer, so that a dry run works anywhere. */
  arraySize(): Promise<number>;
  /** This user's tasks for the folder with that `id`, oldest job first. */
  queue(id: string): Promise<QueuedTask[]>;
  script(array: JobArray): string;
  /** Gives the job's ID. A task's output goes to `JOB_INDEX.log` in `logs`, the path of an existing folder. */
  submit(array: JobArray, logs: string): Promise<number>;
}
