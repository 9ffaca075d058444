// Standard output, through which every result is printed. What it cannot take whole is a failure.
import { createWriteStream, fstatSync } from "node:fs";
import type { Writable } from "node:stream";

/** Node's own stream for a file ignores a short write, as on a disk that fills. */
const stdout: Writable = fstatSync(1).isFile()
  ? createWriteStream("", { fd: 1, autoClose: false })
  : process.stdout;

stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
  if (error.code === "EPIPE") return;
  console.error(`error: The output could not be written: ${error.message}`);
  process.exitCode = 1;
});

/** Resolves to whether more can be printed. */
export function print(output: string | Uint8Array): Promise<boolean> {
  return new Promise((resolve) => stdout.write(output, (error) => resolve(!error)));
}
