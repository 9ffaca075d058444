import { breathe, startThread } from "#platform/threads";
import type { Step } from "../core/progress.ts";
import type { Thread } from "../platform/thread.ts";
import { buffersOf, type Reply, type Request, type Tasks } from "./tasks.ts";

/** Requests sent ahead to each worker, so that it never waits for this thread: more if this one runs tasks too. */
const QUEUE_DEPTH = { idle: 2, joining: 4 };
/** Milliseconds that tasks may keep this thread. Workers are fed only between its turns. */
const TURN = { alone: 30, feeding: 1 };

/** Many calls of one task. */
export interface Batch<Task extends Tasks[string]> {
  count: number;
  /** Copied once to each worker. */
  shared?: Parameters<Task>[1];
  /** The most threads to use; by default, all. */
  lanes?: number;
  /** Makes an input when it is needed. Its typed arrays are moved to the worker: give copies, not views. */
  input(index: number): Parameters<Task>[0];
  /** Takes each output, in any order. */
  output(output: ReturnType<Task>, index: number): void;
}

/** A worker, and the calls that await its replies, oldest first. */
class Lane {
  readonly #thread: Thread;
  readonly #waiting: { resolve(output: unknown): void; reject(error: unknown): void }[] = [];
  #batch: unknown;
  #failure: { reason: unknown } | undefined;

  constructor(script: string) {
    this.#thread = startThread(script);
    this.#thread.onError((error) => this.stop(error));
    this.#thread.onMessage((message) => {
      const reply = message as Reply;
      const call = this.#waiting.shift();
      if ("error" in reply) call?.reject(new Error(reply.error));
      else call?.resolve(reply.output);
    });
  }

  call(task: string, input: unknown, batch: { shared?: unknown }): Promise<unknown> {
    if (this.#failure) return Promise.reject(this.#failure.reason);
    const request: Request = {
      task,
      input,
      batch: batch === this.#batch ? undefined : { shared: batch.shared },
    };
    this.#batch = batch;
    this.#thread.post(request, [...buffersOf(input)]);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  stop(reason: unknown): void {
    this.#failure ??= { reason };
    this.#thread.stop();
    for (const call of this.#waiting.splice(0)) call.reject(reason);
  }
}

/**
 * Runs tasks on workers that share no memory, so it needs no cross-origin isolation. Cancelling a batch stops
 * the workers at once, and with them the pool.
 */
export class Pool<T extends Tasks> {
  readonly #tasks: T;
  readonly #lanes: Lane[];
  readonly #joins: boolean;

  /**
   * `script` calls `serve(tasks)`. This thread runs tasks if there are no `workers`, or beside them if it `joins`.
   * A task that it has begun cannot be cancelled.
   */
  constructor(tasks: T, script: string, workers: number, joins = false) {
    this.#tasks = tasks;
    this.#joins = joins || workers === 0;
    this.#lanes = Array.from({ length: workers }, () => new Lane(script));
  }

  /** How many tasks run at once. */
  get width(): number {
    return this.#lanes.length + (this.#joins ? 1 : 0);
  }

  async run<Name extends keyof T & string>(task: Name, batch: Batch<T[Name]>, step: Step): Promise<void> {
    step.report(0);
    const width = Math.min(this.width, batch.lanes ?? this.width);
    const lanes = this.#lanes.slice(0, this.#joins ? width - 1 : width);
    let started = 0;
    let finished = 0;
    const feed = async (lane: Lane, spare: number): Promise<void> => {
      // The last tasks go to whichever worker is free, not into a queue.
      while (started + spare < batch.count) {
        const index = started++;
        batch.output((await lane.call(task, batch.input(index), batch)) as ReturnType<T[Name]>, index);
        step.report(++finished / batch.count);
      }
    };
    const join = async (): Promise<void> => {
      const turn = lanes.length > 0 ? TURN.feeding : TURN.alone;
      for (let turnEnds = performance.now() + turn; started < batch.count; ) {
        const index = started++;
        batch.output(this.#tasks[task](batch.input(index), batch.shared) as ReturnType<T[Name]>, index);
        if (performance.now() > turnEnds) {
          await breathe();
          turnEnds = performance.now() + turn;
        }
        step.report(++finished / batch.count);
      }
    };
    const cancel = (): void => this.dispose(step.signal?.reason);
    step.signal?.addEventListener("abort", cancel);
    try {
      const [length, spare] = this.#joins ? [QUEUE_DEPTH.joining, 1] : [QUEUE_DEPTH.idle, 0];
      const depths = Array.from({ length }, (_, depth) => depth);
      const feeds = depths.flatMap((depth) => lanes.map((lane) => feed(lane, spare + depth * width)));
      await Promise.all(this.#joins ? [...feeds, join()] : feeds);
    } finally {
      started = batch.count;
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

  dispose(reason: unknown = new Error("The workers were stopped.")): void {
    for (const lane of this.#lanes) lane.stop(reason);
  }
}
