import { yieldToEvents } from "#platform/threads";
import type { Step } from "../core/progress.ts";
import { Lane } from "./lane.ts";
import { buffersOf, type Task, type Tasks } from "./tasks.ts";

/** Requests sent ahead to each worker, so that it never waits for this thread: more if this one runs tasks too. */
const QUEUE_DEPTH = { idle: 2, joining: 4 };
/** Milliseconds that tasks may keep this thread. Workers are fed only between its turns. */
const TURN = { alone: 30, feeding: 1 };

/** Many calls of one task. */
export interface Batch<Called extends Task> {
  count: number;
  /** Copied once to each worker. */
  shared?: Parameters<Called>[1];
  /** The most threads to use; by default, all. */
  lanes?: number;
  /** Makes an input when it is needed. Its typed arrays are moved to the worker: give copies, not views. */
  input(index: number): Parameters<Called>[0];
  /** Takes each output, in any order. */
  output(output: ReturnType<Called>, index: number): void;
  /** Whether the input is the caller's to keep, and so is copied. */
  copies?: boolean;
}

/** A batch that is under way. */
interface Entry {
  task: string;
  batch: Batch<Task>;
  step: Step;
  started: number;
  finished: number;
  failed: boolean;
  resolve(): void;
  reject(reason: unknown): void;
}

/**
 * Runs tasks on workers that need share no memory, so a page needs no cross-origin isolation. Batches that are given at once
 * are started in turn, so no thread is idle while one of them ends. Cancelling a batch stops the workers at once, and
 * with them the pool.
 */
export class Pool<T extends Tasks> {
  readonly #tasks: T;
  readonly #lanes: Lane[];
  /** Per lane, how much it has been sent and has not answered. */
  readonly #loads: number[];
  readonly #joins: boolean;
  /** The batches with tasks that have not begun. */
  #queue: Entry[] = [];
  #joining = false;
  #disposal: Error | undefined;

  /**
   * `script` calls `serve(tasks)`. This thread runs tasks if there are no `workers`, or beside them if it `joins`.
   * A task that it has begun cannot be cancelled.
   */
  constructor(tasks: T, script: string, workers: number, joins = false) {
    this.#tasks = tasks;
    this.#joins = joins || workers === 0;
    this.#lanes = Array.from({ length: workers }, () => new Lane(script));
    this.#loads = this.#lanes.map(() => 0);
  }

  /** How many tasks run at once. */
  get width(): number {
    return this.#lanes.length + (this.#joins ? 1 : 0);
  }

  async run<Name extends keyof T & string>(task: Name, batch: Batch<T[Name]>, step: Step): Promise<void> {
    step.report(0);
    if (this.#disposal) throw this.#disposal;
    if (batch.count === 0) return;
    const cancel = (): void => this.#stop(step.signal?.reason);
    step.signal?.addEventListener("abort", cancel);
    try {
      await new Promise<void>((resolve, reject) => {
        this.#queue.push({ task, batch, step, started: 0, finished: 0, failed: false, resolve, reject });
        this.#feed();
        if (this.#joins && !this.#joining) void this.#join();
      });
    } finally {
      step.signal?.removeEventListener("abort", cancel);
    }
  }

  /** As `run`, collecting the outputs in order. */
  async map<Name extends keyof T & string>(
    task: Name,
    batch: Omit<Batch<T[Name]>, "output">,
    step: Step,
  ): Promise<ReturnType<T[Name]>[]> {
    const outputs = new Array<ReturnType<T[Name]>>(batch.count);
    const output = (value: ReturnType<T[Name]>, index: number): void => {
      outputs[index] = value;
    };
    await this.run(task, { ...batch, output }, step);
    return outputs;
  }

  /** Runs one task on a copy of `input`. */
  async call<Name extends keyof T & string>(
    task: Name,
    input: Parameters<T[Name]>[0],
    step: Step,
  ): Promise<ReturnType<T[Name]>> {
    return (await this.map(task, { count: 1, input: () => input, copies: true }, step))[0];
  }

  dispose(): void {
    this.#disposal ??= new Error("The workers were stopped.");
    this.#stop(this.#disposal);
  }

  #stop(reason: unknown): void {
    for (const entry of this.#queue) this.#fail(entry, reason);
    for (const lane of this.#lanes) lane.stop(reason);
  }

  /** Sends tasks to the least busy workers, while one has room. */
  #feed(): void {
    const loads = this.#loads;
    const [depth, own] = this.#joins ? [QUEUE_DEPTH.joining, 1] : [QUEUE_DEPTH.idle, 0];
    for (let place = 0; place < this.#queue.length; ) {
      const entry = this.#queue[place];
      const { count, lanes = this.width } = entry.batch;
      const allowed = loads.slice(0, lanes - own);
      const least = Math.min(...allowed);
      const left = this.#queue.reduce((sum, { batch, started }) => sum + batch.count - started, 0);
      // The last tasks go to whichever thread is free, not into a queue.
      if (least >= depth || left <= own + least * this.width) place++;
      // A lone task may be long, so nothing is queued behind it.
      else void this.#send(entry, allowed.indexOf(least), count === 1 ? depth : 1);
    }
  }

  async #send(entry: Entry, lane: number, load: number): Promise<void> {
    const { task, batch } = entry;
    const index = this.#take(entry);
    this.#loads[lane] += load;
    try {
      const input = batch.input(index);
      const moved = batch.copies ? [] : [...buffersOf(input)];
      this.#finish(entry, index, await this.#lanes[lane].call(task, input, moved, batch));
    } catch (error) {
      this.#fail(entry, error);
    }
    this.#loads[lane] -= load;
    this.#feed();
  }

  async #join(): Promise<void> {
    this.#joining = true;
    const turn = this.#lanes.length > 0 ? TURN.feeding : TURN.alone;
    // The caller may have more to give, which the workers can take meanwhile.
    await yieldToEvents();
    for (let turnEnds = performance.now() + turn; this.#queue.length > 0; ) {
      const [entry] = this.#queue;
      const index = this.#take(entry);
      try {
        this.#finish(entry, index, this.#tasks[entry.task](entry.batch.input(index), entry.batch.shared));
      } catch (error) {
        this.#fail(entry, error);
      }
      if (performance.now() < turnEnds) continue;
      await yieldToEvents();
      turnEnds = performance.now() + turn;
    }
    this.#joining = false;
  }

  /** The number of the batch's next task. */
  #take(entry: Entry): number {
    if (entry.started + 1 === entry.batch.count) this.#queue = this.#queue.filter((other) => other !== entry);
    return entry.started++;
  }

  #finish(entry: Entry, index: number, output: unknown): void {
    if (entry.failed) return;
    entry.batch.output(output, index);
    entry.step.report(++entry.finished / entry.batch.count);
    if (entry.finished === entry.batch.count) entry.resolve();
  }

  #fail(entry: Entry, reason: unknown): void {
    entry.failed = true;
    this.#queue = this.#queue.filter((other) => other !== entry);
    entry.reject(reason);
  }
}
