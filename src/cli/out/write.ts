// Writing an output folder. The new files are made in a hidden folder, and then the old ones leave before the first
// new one arrives. Meanwhile a marker says that the result is incomplete, and the record lists both.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { digestOf, formatRecord, RECORD } from "./ownership.ts";
import { type Destination, planReplacement, type Replacement } from "./plan.ts";

/** Per name, its contents. */
export type OutFiles = Record<string, string | Uint8Array>;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const STAGE = /^\.stablek-(\d+)-\w{6}$/;

/** The earlier files could not be put back, so the hidden folder that holds them must stay. */
class StrandedError extends Error {}

function markerOf(command: string): string {
  return `INCOMPLETE-${command}.txt`;
}

function isRunning(id: number): boolean {
  try {
    return id !== process.pid && process.kill(id, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Removes the hidden folders of killed commands. */
function clearStages(dir: string): void {
  for (const name of readdirSync(dir)) {
    const [, owner] = STAGE.exec(name) ?? [];
    if (owner && !isRunning(Number(owner))) rmSync(join(dir, name), { recursive: true, force: true });
  }
}

/** Moves the staged files into the folder. If one cannot be moved, every earlier move is undone. */
function swapIn(
  stage: string,
  { dir, command }: Destination,
  files: OutFiles,
  { removed, commands, found }: Replacement,
): void {
  const added = Object.entries(files).map(([name, contents]) => ({
    name,
    command,
    sha256: digestOf(contents),
  }));
  const record = (name: string, entries: typeof found): string => {
    writeFileSync(join(stage, name), formatRecord(entries));
    return join(stage, name);
  };
  const [during, after] = [
    record("during", [...found, ...added]),
    record("after", [...found.filter(({ name }) => !removed.includes(name)), ...added]),
  ];
  const moves: [from: string, to: string][] = [];
  const move = (from: string, to: string): void => {
    renameSync(from, to);
    moves.push([from, to]);
  };
  writeFileSync(
    join(stage, "marker"),
    `stablek ${command} was stopped while it wrote here, so some of its files are missing. Run it again.\n`,
  );
  renameSync(during, join(dir, RECORD));
  try {
    move(join(stage, "marker"), join(dir, markerOf(command)));
    for (const name of removed) move(join(dir, name), join(stage, "old", name));
    for (const { name } of added) move(join(stage, "new", name), join(dir, name));
    renameSync(after, join(dir, RECORD));
  } catch (error) {
    try {
      for (const [from, to] of moves.reverse()) renameSync(to, from);
    } catch {
      throw new StrandedError(`Could not write to ${dir}. Its earlier files are in ${join(stage, "old")}.`);
    }
    throw error;
  }
  for (const replaced of commands) rmSync(join(dir, markerOf(replaced)), { force: true });
}

/** Removes `dir` and its parents up to `made`, which this command made. */
function unmake(dir: string, made: string): void {
  rmSync(join(dir, RECORD), { force: true });
  for (
    let path = resolve(dir);
    path.length >= made.length && readdirSync(path).length === 0;
    path = dirname(path)
  )
    rmdirSync(path);
}

/** Writes all of `files`, or none, with Ctrl-C held off meanwhile. The user's other files are left alone. */
export function writeOutDir(destination: Destination, files: OutFiles): void {
  const { dir } = destination;
  const replacement = planReplacement(destination, Object.keys(files));
  // While a signal has a listener, it waits for this synchronous code to end.
  const hold = (): void => {};
  for (const signal of SIGNALS) process.on(signal, hold);
  let [stage, made]: (string | undefined)[] = [];
  try {
    made = mkdirSync(resolve(dir), { recursive: true });
    clearStages(dir);
    stage = mkdtempSync(join(dir, `.stablek-${process.pid}-`));
    for (const part of ["old", "new"]) mkdirSync(join(stage, part));
    for (const [name, contents] of Object.entries(files)) writeFileSync(join(stage, "new", name), contents);
    swapIn(stage, destination, files, replacement);
    rmSync(stage, { recursive: true });
  } catch (error) {
    if (error instanceof StrandedError) throw error;
    if (stage) rmSync(stage, { recursive: true, force: true });
    if (made) unmake(dir, made);
    throw new Error(`Could not write to ${dir}, which is left as it was: ${(error as Error).message}`);
  } finally {
    for (const signal of SIGNALS) process.off(signal, hold);
  }
}

/** Whether a folder holds a sweep's or a study's runs, and no record of who wrote its other files. */
export function isUnrecorded(dir: string): boolean {
  return existsSync(join(dir, "runs/plan.json")) && !existsSync(join(dir, RECORD));
}

/** Moves the files called `names` into a new subfolder, and gives that, if there are any. */
export function setAside(dir: string, names: string[]): string | undefined {
  if (names.length === 0) return undefined;
  const aside = mkdtempSync(join(dir, "earlier-"));
  for (const name of names) renameSync(join(dir, name), join(aside, name));
  return aside;
}
