import { CodedError, gpuError, phrase } from "../../core/messages.ts";
import { option } from "../../options/table.ts";

const ERROR_KINDS: GPUErrorFilter[] = ["validation", "internal", "out-of-memory"];
const REMEDY = phrase`The CPU back end (${option("backend", "cpu")}) needs no GPU.`;

/** A buffer could not be had. The device is still sound, so a smaller batch may succeed. */
export class OutOfMemory extends CodedError {
  constructor(bytes: number) {
    super(phrase`The GPU has no room for another ${Math.ceil(bytes / 2 ** 20)} MiB. ${REMEDY}`, "gpu");
  }
}

/**
 * Collects a device's errors. WebGPU throws none: a failed command just leaves zeros behind. So every call is made
 * under `guard`, and nothing read back is believed until `check` has passed.
 */
export class Watch {
  readonly #device: GPUDevice;
  readonly #pending = new Set<Promise<void>>();
  #failure: Error | undefined;

  constructor(device: GPUDevice) {
    this.#device = device;
    void device.lost.then(({ message }) => this.fail("The GPU device was lost", message));
  }

  get failed(): boolean {
    return this.#failure !== undefined;
  }

  /** Makes device calls, which must not wait in between. */
  guard<T>(calls: () => T): T {
    this.#throwIfFailed();
    for (const kind of ERROR_KINDS) this.#device.pushErrorScope(kind);
    try {
      return calls();
    } finally {
      const verdict = Promise.all(ERROR_KINDS.map(() => this.#device.popErrorScope()))
        .then((errors) => errors.find(Boolean))
        .catch((error: Error) => error)
        .then((error) => {
          this.#pending.delete(verdict);
          if (error) this.fail("The GPU reported an error", error.message);
        });
      this.#pending.add(verdict);
    }
  }

  /** Waits for `work` and for the verdict on every call so far. The device's own report outranks `work`'s. */
  async check<T>(work: Promise<T>): Promise<T> {
    const [outcome] = await Promise.allSettled([work, ...this.#pending]);
    this.#throwIfFailed();
    if (outcome.status === "fulfilled") return outcome.value;
    throw this.fail("The GPU device was lost or has failed", outcome.reason?.message);
  }

  /** Makes every later call throw. The first failure is the one that is kept. */
  fail(what: string, detail = ""): Error {
    const [line] = detail.trim().split("\n");
    this.#failure ??= gpuError`${what}${line && ` (${line})`}. ${REMEDY}`;
    return this.#failure;
  }

  #throwIfFailed(): void {
    if (this.#failure) throw this.#failure;
  }
}
