import { count } from "../core/format.ts";
import { inputError, note } from "../core/messages.ts";
import type { Step } from "../core/progress.ts";
import { option } from "../options/table.ts";
import type { JobArray, QueuedTask, Slurm } from "../platform/slurm.ts";
import type { Store } from "./store.ts";

type Request = Pick<JobArray, "resources" | "backend">;

/** Milliseconds between two looks at the folder. */
const TICK = 1000;
/** The queue is asked ever less often, up to this many milliseconds apart, to spare the controller. */
const LONGEST_PAUSE = 60_000;
/** How many times in a row the queue may fail to answer, as it does while the controller restarts. */
const PATIENCE = 5;

/**
 * The reasons for which `sbatch` refuses more jobs than may be in the queue, such as QOSMaxSubmitJobPerUserLimit. Its
 * words "job submit limit" are no sign of that: it says them of every limit, that on time too.
 */
const SUBMIT_LIMIT = /(?:Max|Grp)SubmitJob/;

class GaveUp extends Error {}

function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    signal?.addEventListener("abort", wake);
  });
}

/** Parts ascending runs into arrays whose indices stay below `size`. */
export function splitRuns(runs: number[], size: number): { offset: number; runs: number[] }[] {
  const arrays: { offset: number; runs: number[] }[] = [];
  for (const run of runs) {
    const last = arrays.at(-1);
    if (last && run < last.offset + size) last.runs.push(run);
    else arrays.push({ offset: run, runs: [run] });
  }
  return arrays;
}

/**
 * Gets a store's missing runs done by Slurm. It keeps no record of its own: a run is done if its file exists,
 * and under way if the queue holds it. So it may be killed at any moment, and another may take over.
 */
export class SlurmExecutor {
  readonly #slurm: Slurm;
  readonly #store: Store;
  readonly #request: Request;
  readonly #retries: number;
  /** Per run, how often this executor submitted it. */
  readonly #tries = new Map<number, number>();
  #arraySize = 0;
  #status = "";

  constructor(slurm: Slurm, store: Store, request: Request, retries: number) {
    this.#slurm = slurm;
    this.#store = store;
    this.#request = request;
    this.#retries = retries;
  }

  /** The scripts for the missing runs. It submits and writes nothing. */
  async scripts(): Promise<string[]> {
    return (await this.#arrays(await this.#store.missing())).map((array) => this.#slurm.script(array));
  }

  /** Submits what is neither done nor queued. With `wait`, goes on until every run is done. */
  async run(step: Step, wait: boolean): Promise<void> {
    const wanted = (await this.#store.missing()).length;
    const tell = (notice: string): void => step.report(0, note`${notice}`);
    const began = performance.now();
    await this.#tend(tell);
    let tended = performance.now();
    let failures = 0;
    if (wait) tell("The jobs go on if you stop this command or log out. Run it again to collect them.");
    for (let left = wanted; wait && left > 0; ) {
      await sleep(TICK, step.signal);
      left = (await this.#store.missing()).length;
      step.report(1 - left / wanted);
      const pause = Math.min(LONGEST_PAUSE, (tended - began) / 5);
      if (left === 0 || performance.now() < tended + pause) continue;
      try {
        await this.#tend(tell);
        failures = 0;
      } catch (error) {
        if (step.signal?.aborted || error instanceof GaveUp || ++failures > PATIENCE) throw error;
        tell(`${(error as Error).message} Trying again.`);
      }
      tended = performance.now();
    }
  }

  async #arrays(runs: number[]): Promise<JobArray[]> {
    if (runs.length > 0) this.#arraySize ||= await this.#slurm.arraySize();
    const shared = { id: this.#store.id, folder: this.#store.path, ...this.#request };
    return splitRuns(runs, this.#arraySize).map((array) => ({ ...shared, ...array }));
  }

  /** One look at the queue. The lock keeps two commands from both submitting what both found absent. */
  #tend(tell: (notice: string) => void): Promise<void> {
    return this.#store.locked(async () => {
      // The queue comes first: a task that has left it has by then written whatever it will write.
      const tasks = await this.#slurm.queue(this.#store.id);
      const missing = await this.#store.missing();
      const live = tasks.filter((task) => !task.ended);
      const queued = new Set(live.map((task) => task.run));
      const idle = missing.filter((run) => !queued.has(run));
      const due = idle.filter((run) => (this.#tries.get(run) ?? 0) <= this.#retries);
      if (missing.length > 0 && idle.length === missing.length && due.length === 0) {
        throw await this.#failure(idle, tasks);
      }
      if (due.length > 0) await this.#submit(due, live.length > 0, tell);
      else if (live.length > 0) this.#show(this.#describe(missing.length, live), tell);
    });
  }

  /** Where queued jobs are limited, arrays shrink until one fits, and the others wait for room. */
  async #submit(runs: number[], othersLive: boolean, tell: (notice: string) => void): Promise<void> {
    let live = othersLive;
    for (const array of await this.#arrays(runs)) {
      let job: number;
      try {
        job = await this.#slurm.submit(array, this.#store.logs);
      } catch (error) {
        const { message } = error as Error;
        // A request that Slurm has already taken from this command is not what it objects to.
        if (live && (SUBMIT_LIMIT.test(message) || this.#tries.size > 0))
          return this.#show(`${message}\nThe rest will be offered again while this command waits.`, tell);
        if (SUBMIT_LIMIT.test(message) && array.runs.length > 1) {
          this.#arraySize = Math.ceil(array.runs.length / 2);
          return this.#submit(runs, false, tell);
        }
        throw inputError("slurm")`${message}\nCheck ${option("partition")}, ${option("account")},
          ${option("time")}, ${option("gpus")} and ${option("mem")}.`;
      }
      live = true;
      const again = array.runs.some((run) => this.#tries.has(run)) ? " again" : "";
      for (const run of array.runs) this.#tries.set(run, (this.#tries.get(run) ?? 0) + 1);
      tell(`Submitted ${count(array.runs.length, "run")}${again} as job ${job}.`);
    }
  }

  #describe(missing: number, live: QueuedTask[]): string {
    const waiting = live.filter((task) => task.state === "PENDING");
    const reasons = [...new Set(waiting.map((task) => task.reason))].filter((reason) => reason !== "None");
    const why = reasons.length > 0 ? ` (${reasons.join(", ")})` : "";
    const total = new Set(this.#store.runs).size;
    return `${total - missing} of ${count(total, "run")} done, ${live.length - waiting.length} running, ${waiting.length} waiting${why}.`;
  }

  #show(status: string, tell: (notice: string) => void): void {
    if (status !== this.#status) tell(status);
    this.#status = status;
  }

  async #failure(runs: number[], tasks: QueuedTask[]): Promise<Error> {
    const last = tasks.findLast((task) => task.run === runs[0]);
    const words = last && (await this.#store.lastLogLine(`${last.job}_${last.index}.log`));
    const how = last ? ` Run ${last.run} ended as ${last.state}${words ? `: ${words}` : "."}` : "";
    return new GaveUp(
      `${count(runs.length, "run")} gave no result in ${count(this.#retries + 1, "attempt")}.${how}\n` +
        `The logs are in ${this.#store.logs}. Finished runs are kept, and the same command tries the rest again.`,
    );
  }
}
