import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { parentPort, Worker } from "node:worker_threads";
import type { Port, Thread } from "../thread.ts";

export function coreCount(): number {
  return availableParallelism();
}

/** Memory that is not copied when it is posted to a worker. */
export function sharedBuffer(bytes: number): ArrayBufferLike {
  return new SharedArrayBuffer(bytes);
}

/** Lets timers, messages and abort signals through. */
export function yieldToEvents(): Promise<void> {
  return setImmediate();
}

export function startThread(script: string): Thread {
  // The parent's flags, such as --input-type=module, would change how the script is read.
  const worker = new Worker(script, { eval: true, execArgv: [] });
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    onMessage: (handler) => worker.on("message", handler),
    onError: (handler) => worker.on("error", handler),
    stop: () => void worker.terminate(),
  };
}

/** Inside a worker, the channel to the thread that started it. */
export function parentThread(): Port {
  return {
    post: (message, transfer) => parentPort?.postMessage(message, transfer),
    onMessage: (handler) => parentPort?.on("message", handler),
  };
}
