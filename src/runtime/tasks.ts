import { parentThread } from "#platform/threads";

/**
 * A pure function that may run on any thread. `shared` is the same object for all tasks of one batch on one
 * thread, so what is derived from it can be kept with `perBatch`.
 */
// biome-ignore lint/suspicious/noExplicitAny: each task has its own argument types, which `Pool` recovers
export type Task = (input: any, shared: any) => unknown;

export type Tasks = Record<string, Task>;

export interface Request {
  task: string;
  input: unknown;
  /** Present in the first request of a batch. */
  batch?: { shared: unknown };
}

export type Reply = { output: unknown } | { error: string };

/** `make`, called once for each batch's shared value on each thread. */
export function perBatch<Shared extends object, Made>(
  make: (shared: Shared) => Made,
): (shared: Shared) => Made {
  const kept = new WeakMap<Shared, Made>();
  return (shared) => {
    if (!kept.has(shared)) kept.set(shared, make(shared));
    return kept.get(shared) as Made;
  };
}

/** The buffers of the typed arrays in `value`, which a message can move instead of copying. Shared ones need neither. */
export function buffersOf(value: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    if (value.buffer instanceof ArrayBuffer) found.add(value.buffer);
  } else if (value && typeof value === "object")
    for (const part of Object.values(value)) buffersOf(part, found);
  return found;
}

/** One worker's script that serves the tasks of all these, so that no code is bundled twice. */
export function joinScripts(...scripts: string[]): string {
  return scripts.map((script) => `(() => {${script}\n})();`).join("\n");
}

/** The whole of a worker's script: answers a `Pool`'s requests with `tasks`. */
export function serve(tasks: Tasks): void {
  const parent = parentThread();
  let shared: unknown;
  parent.onMessage((message) => {
    const { task, input, batch } = message as Request;
    if (batch) shared = batch.shared;
    if (!(task in tasks)) return;
    try {
      const output = tasks[task](input, shared);
      parent.post({ output }, [...buffersOf(output)]);
    } catch (error) {
      parent.post({ error: error instanceof Error ? error.message : String(error) }, []);
    }
  });
}
