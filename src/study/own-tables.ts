import { openFolder } from "#platform/folder";
import { quote } from "../core/format.ts";
import { inputError } from "../core/messages.ts";
import type { ExecutionOptions } from "../jobs/execution.ts";
import { option } from "../options/table.ts";

/** Refuses, before any work, an `out` folder with a table among `names` that does not start as ours do. */
export async function checkOwnTables(
  { out, overwrite }: ExecutionOptions,
  names: string[],
  start: RegExp,
): Promise<void> {
  if (!out || overwrite) return;
  for (const name of names) {
    const found = await openFolder(out).read(name);
    if (!found || start.test(new TextDecoder().decode(found))) continue;
    throw inputError(
      "bad-folder",
    )`${out} holds ${quote(name)}, which stablek did not write, or which changed since.
      Choose another folder, or give ${option("overwrite")} to replace it.`;
  }
}
