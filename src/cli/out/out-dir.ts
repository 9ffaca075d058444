// A command's results as files. The code that guards and writes a folder is loaded only with `--out`.
import { printable } from "../../core/format.ts";
import type { report } from "../../report/report.ts";
import type { OutputFlags } from "../flags.ts";
import { shownPath, type TableFlags } from "../input.ts";
import type { Destination } from "./plan.ts";
import type { OutFiles } from "./write.ts";

/** Per file of a folder, how it is made from a result. Null means that this result has no such file. */
export type FileMakers<Result> = Record<
  string,
  (result: Result) => string | null | Promise<string | Uint8Array>
>;

/**
 * Refuses, before any work, a folder where `names` cannot be written, and gives the function that fills it. That
 * does nothing without `--out`. The library writes and guards `libraryNames`, but does not know the inputs.
 */
export async function openOutDir(
  command: string,
  { out: dir, overwrite }: OutputFlags,
  names: string[],
  inputs: Destination["inputs"],
  libraryNames: string[] = [],
): Promise<(make: () => Promise<OutFiles>) => Promise<void>> {
  if (dir === undefined) return async () => {};
  const destination = { dir, command, overwrite, inputs };
  const [{ planReplacement }, { isUnrecorded, setAside, writeOutDir }] = await Promise.all([
    import("./plan.ts"),
    import("./write.ts"),
  ]);
  const lenient = { ...destination, overwrite: true };
  if (libraryNames.length > 0) planReplacement(lenient, libraryNames);
  // Stored runs must open, though nothing tells whose the files beside them are. Those are kept.
  const setsAside = !overwrite && ["sweep", "study"].includes(command) && isUnrecorded(dir);
  planReplacement(setsAside ? lenient : destination, names);
  return async (make) => {
    const files = await make();
    const aside = setsAside && setAside(dir, planReplacement(lenient, Object.keys(files)).removed);
    if (aside) console.error(printable(`Moved the earlier files that were in the way to ${aside}.`));
    writeOutDir(destination, files);
  };
}

/** As `openOutDir`, for files that each have a maker. It says what it wrote. */
export async function openResultDir<Result>(
  command: string,
  flags: OutputFlags,
  makers: FileMakers<Result>,
  inputs: Destination["inputs"],
): Promise<(result: Result) => Promise<void>> {
  const names = Object.keys(makers);
  const write = await openOutDir(command, flags, names, inputs);
  return async (result) => {
    const files: OutFiles = {};
    await write(async () => {
      for (const name of names) {
        const contents = await makers[name](result);
        if (contents !== null) files[name] = contents;
      }
      return files;
    });
    if (flags.out !== undefined)
      console.error(printable(`Wrote ${Object.keys(files).join(", ")} to ${flags.out}.`));
  };
}

/** JSON escapes the first control characters by itself. A terminal obeys the later ones too. */
export function jsonLine(value: unknown): string {
  return `${JSON.stringify(value).replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`)}\n`;
}

/** The report's code is large, so it is loaded only to make one. */
export async function reportOn(
  result: Parameters<typeof report>[0],
  file: string | string[],
  flags: Pick<TableFlags, "annotations" | "join"> & { match?: string },
): Promise<string> {
  const reading = {
    ...flags,
    annotations: shownPath(flags.annotations),
    match: shownPath(flags.match),
    join: flags.join?.map(shownPath),
  };
  const fileName = [file].flat().map((path) => shownPath(path) as string);
  return (await import("../../report/report.ts")).report(result, { fileName, reading });
}
