import { startThread } from "#platform/threads";
import { inputError } from "../core/messages.ts";
import type { Control } from "../core/progress.ts";
import type * as library from "../index.ts";
import { checkControl } from "../options/sets.ts";
import type { Thread } from "../platform/thread.ts";
import { pack, type Reply, type Request, unpack, unpackError } from "./messages.ts";

type Calls = typeof library;

/** The workers' scripts, each loaded when it is first needed. */
const SCRIPTS = {
  run: () => import("./run-worker.ts?script"),
  study: () => import("./study-worker.ts?script"),
  binary: () => import("./binary-worker.ts?script"),
  hdf5: () => import("./hdf5-worker.ts?script"),
};

/**
 * Settles as the worker's call does. Cancelling rejects at once, but the worker is stopped only when it
 * replies: by then it has released its GPU device, which must not be torn down in the middle of its work.
 */
function outcomeOf(worker: Thread, { signal, onProgress }: Control): Promise<unknown> {
  return new Promise((resolve, reject) => {
    let cancelled = false;
    const cancel = (reason: unknown): void => {
      cancelled = true;
      worker.post("cancel" satisfies Request, []);
      reject(reason);
    };
    const onAbort = (): void => cancel(signal?.reason);
    const finish = (settle: typeof resolve, value: unknown): void => {
      signal?.removeEventListener("abort", onAbort);
      worker.stop();
      settle(value);
    };
    signal?.addEventListener("abort", onAbort);
    worker.onError((error) => finish(reject, error));
    worker.onMessage((message) => {
      const reply = message as Reply;
      if ("result" in reply) return finish(resolve, unpack(reply.result));
      if ("error" in reply) return finish(reject, unpackError(reply));
      try {
        if (!cancelled) onProgress?.(reply.progress);
      } catch (error) {
        cancel(error);
      }
    });
  });
}

/** The library's function `name`, with each call run in a worker. Argument `optionsAt` holds its options. */
export function inWorker<Name extends keyof Calls>(
  name: Name,
  optionsAt: number,
  kind: keyof typeof SCRIPTS = "run",
): Calls[Name] {
  const call = async (...args: unknown[]): Promise<unknown> => {
    const given = args[optionsAt] ?? {};
    checkControl(given);
    const { signal, onProgress, ...options }: Control = given;
    args[optionsAt] = options;
    const { default: script } = await SCRIPTS[kind]();
    signal?.throwIfAborted();
    const worker = startThread(script);
    try {
      worker.post({ name, args: Array.from(args, pack), optionsAt } satisfies Request, []);
    } catch (error) {
      worker.stop();
      const cause = (error as Error).message;
      throw inputError("bad-argument")`${name} takes plain arrays and objects, not proxies or functions.
        ${cause}`;
    }
    return outcomeOf(worker, { signal, onProgress });
  };
  return call as Calls[Name];
}
