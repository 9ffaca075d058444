import type { Port, Thread } from "../thread.ts";

export function coreCount(): number {
  return navigator.hardwareConcurrency || 1;
}

/** Sharing memory would need cross-origin isolation, so here each worker gets a copy. */
export function sharedBuffer(bytes: number): ArrayBufferLike {
  return new ArrayBuffer(bytes);
}

/** Lets timers, messages and abort signals through. A timer would be throttled in a hidden tab. */
export function yieldToEvents(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

export function startThread(script: string): Thread {
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(url);
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    onMessage: (handler) => worker.addEventListener("message", (event) => handler(event.data)),
    onError: (handler) =>
      worker.addEventListener("error", (event) =>
        handler(new Error(event.message ?? "A worker could not start.")),
      ),
    stop: () => {
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
}

/** Inside a worker, the channel to the thread that started it. */
export function parentThread(): Port {
  return {
    post: (message, transfer) => postMessage(message, { transfer }),
    onMessage: (handler) => addEventListener("message", (event) => handler(event.data)),
  };
}
