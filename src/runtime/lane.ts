import { startThread } from "#platform/threads";
import type { Thread } from "../platform/thread.ts";
import type { Reply, Request } from "./tasks.ts";

/** A worker, and the calls that await its replies, oldest first. */
export class Lane {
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

  /** The buffers in `moved` go to the worker, and the rest of `input` is copied. */
  call(task: string, input: unknown, moved: ArrayBuffer[], batch: { shared?: unknown }): Promise<unknown> {
    if (this.#failure) return Promise.reject(this.#failure.reason);
    const request: Request = {
      task,
      input,
      batch: batch === this.#batch ? undefined : { shared: batch.shared },
    };
    this.#batch = batch;
    this.#thread.post(request, moved);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  stop(reason: unknown): void {
    this.#failure ??= { reason };
    this.#thread.stop();
    for (const call of this.#waiting.splice(0)) call.reject(reason);
  }
}
