import { randomUUID } from "node:crypto";
import { mkdir, open, readdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { inputError } from "../../core/messages.ts";
import { option } from "../../options/table.ts";
import type { Folder } from "../folder.ts";

/** Milliseconds after which the lock of a killed process is taken over. A live one keeps renewing it. */
const STALE = 10_000;

function ifMissing<Value>(value: Value): (error: NodeJS.ErrnoException) => Value {
  return (error) => {
    if (error.code === "ENOENT") return value;
    if (error.code !== "ENOTDIR") throw error;
    throw inputError("bad-folder")`A file is in the way of ${String(error.path)}. Give ${option("out")}
      another folder.`;
  };
}

async function writeWhole(path: string, content: string | Uint8Array): Promise<void> {
  const draft = join(dirname(path), `.${randomUUID()}.draft`);
  await mkdir(dirname(path), { recursive: true });
  try {
    const file = await open(draft, "wx");
    await file
      .writeFile(content)
      .then(() => file.sync())
      .finally(() => file.close());
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

async function locked<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const { default: lockfile } = await import("proper-lockfile");
  await mkdir(path, { recursive: true });
  const release = await lockfile.lock(path, {
    lockfilePath: join(path, "lock"),
    stale: STALE,
    retries: { retries: 600, minTimeout: 100, maxTimeout: 1000 },
    // A process that was suspended loses its lock. At worst a run is then submitted twice.
    onCompromised: () => {},
  });
  return work().finally(() => release().catch(() => {}));
}

/** The folder need not exist until it is written to. */
export function openFolder(given: string): Folder {
  const path = resolve(given);
  return {
    path,
    list: (subfolder) => readdir(join(path, subfolder)).catch(ifMissing([])),
    read: (name) => readFile(join(path, name)).catch(ifMissing(null)) as ReturnType<Folder["read"]>,
    write: (name, content) => writeWhole(join(path, name), content),
    locked: (subfolder, work) => locked(join(path, subfolder), work),
  };
}
