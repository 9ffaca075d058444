import type { Message } from "./messages.ts";
import { toText } from "./messages.ts";

/** How far a call has come. */
export interface Progress {
  /** What is being done now, such as "members". */
  stage: string;
  /** The share of the whole call that is done, from 0 to 1. It never goes down. */
  fraction: number;
  /** Something to tell the user now, such as that the call will take minutes. */
  notice?: string;
  /** That notice, with the options that it names. */
  message?: Message;
}

/** The options that every long call takes. */
export interface Control {
  /** Aborting it rejects the call with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** A span of one call's work: what the code doing it needs to report progress and to notice cancelling. */
export class Step {
  readonly signal: AbortSignal | undefined;
  readonly #control: Control;
  readonly #stage: string;
  readonly #from: number;
  readonly #to: number;
  readonly #call: { reached: number };

  constructor(control: Control = {}, stage = "", from = 0, to = 1, call = { reached: 0 }) {
    this.signal = control.signal;
    this.#control = control;
    this.#stage = stage;
    this.#from = from;
    this.#to = to;
    this.#call = call;
  }

  /** Says that `share` of this step is done, and throws if the call was cancelled. */
  report(share: number, message?: Message): void {
    this.signal?.throwIfAborted();
    this.#call.reached = Math.max(this.#call.reached, this.#at(Math.min(1, share)));
    this.#control.onProgress?.({
      stage: this.#stage,
      fraction: this.#call.reached,
      ...(message && { notice: toText(message), message }),
    });
  }

  /** The part of this step between two shares of it. Naming a `stage` announces its start. */
  part(from: number, to: number, stage?: string): Step {
    const part = new Step(this.#control, stage ?? this.#stage, this.#at(from), this.#at(to), this.#call);
    if (stage) part.report(0);
    return part;
  }

  /** Does `work` for each item in turn, each in an equal part of this step. */
  async each<Item, Result>(
    items: Item[],
    work: (item: Item, step: Step) => Promise<Result>,
  ): Promise<Result[]> {
    const results: Result[] = [];
    for (const [at, item] of items.entries()) {
      results.push(await work(item, this.part(at / items.length, (at + 1) / items.length)));
    }
    return results;
  }

  /** Starts `work` now, beside other work. The function that it gives waits for it, and shows its progress from then on. */
  ahead<Result>(work: (step: Step) => Promise<Result>): (shown: Step) => Promise<Result> {
    let watcher: Step | undefined;
    const onProgress = ({ fraction }: Progress): void => watcher?.report(fraction);
    const result = work(new Step({ signal: this.signal, onProgress }));
    // If other work fails first, nobody waits for this.
    result.catch(() => {});
    return (shown) => {
      watcher = shown;
      return result;
    };
  }

  /** A step for work that runs beside this one: it can be cancelled, and reports nothing. */
  silent(): Step {
    return new Step({ signal: this.signal });
  }

  #at(share: number): number {
    return this.#from + share * (this.#to - this.#from);
  }
}

/** Adds up the seconds per stage of the calls whose progress it is given. */
export class StageTimer {
  readonly #seconds: Record<string, number> = {};
  #stage = "";
  #since = 0;

  /** Ends the running stage and starts `stage`. */
  enter(stage: string): void {
    const now = performance.now();
    if (this.#stage)
      this.#seconds[this.#stage] = (this.#seconds[this.#stage] ?? 0) + (now - this.#since) / 1000;
    this.#stage = stage;
    this.#since = now;
  }

  /** Ends the running stage, and gives the seconds per stage in the order they began. */
  finish(): Record<string, number> {
    this.enter("");
    return this.#seconds;
  }
}
