// Dawn and Vulkan's drivers write remarks straight to standard error while an adapter is sought, and have no setting
// against it. Node cannot redirect its own descriptors, so that is done through the C library.
import { closeSync, readFileSync } from "node:fs";
import { importOptional } from "./dawn.ts";

const STANDARD_ERROR = 2;

interface Koffi {
  load(library: string): { func(declaration: string): (...values: (string | number)[]) => number };
}

/** Makes `call`, which must not wait, and adds to `chatter` what it wrote. It is let through where it cannot be caught. */
export async function catchChatter<Result>(call: () => Result, chatter: string[]): Promise<Result> {
  const koffi =
    process.platform === "linux" && (await importOptional<{ default: Koffi }>("koffi").catch(() => null));
  if (!koffi) return call();
  const libc = koffi.default.load("libc.so.6");
  const redirect = libc.func("int dup2(int, int)");
  const original = libc.func("int dup(int)")(STANDARD_ERROR);
  const caught = libc.func("int memfd_create(const char *, int)")("chatter", 0);
  if (original < 0 || caught < 0) return call();
  redirect(caught, STANDARD_ERROR);
  try {
    return call();
  } finally {
    redirect(original, STANDARD_ERROR);
    chatter.push(readFileSync(`/proc/self/fd/${caught}`, "utf8"));
    for (const descriptor of [original, caught]) closeSync(descriptor);
  }
}
