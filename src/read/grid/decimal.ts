import { quote } from "../../core/format.ts";
import { type InputError, inputError } from "../../core/messages.ts";
import { option } from "../../options/table.ts";
import { markEvidence, type NumberStyle } from "../cells.ts";
import type { Profile } from "./profile.ts";

/**
 * Finds the decimal mark. One cell that can be read only one way, such as 0,5 or 1,234.5, settles it. Where
 * every mark could also group thousands, the delimiter settles it or the user must. `skip` marks the columns
 * that are not read as numbers.
 */
export function findStyle({ body, numeric }: Profile, delimiter: string, skip: Uint8Array): NumberStyle {
  const votes = { ".": 0, ",": 0, ".?": 0, ",?": 0, whole: 0 };
  const examples: Record<string, string> = {};
  /** The marks that share a column with whole numbers, as thousands do: 950 and 1,200. */
  const amongWhole = new Set<string>();
  for (let at = 0; at < numeric.length; at++) {
    if (!numeric[at] || skip[at]) continue;
    const before = { ...votes };
    for (const { cells, line } of body) {
      const cell = cells[at];
      const evidence = typeof cell === "string" ? markEvidence(cell) : null;
      if (evidence && votes[evidence]++ === 0) examples[evidence] = `${quote(String(cell))} on line ${line}`;
    }
    for (const mark of [".?", ",?"] as const) {
      if (votes[mark] > before[mark] && votes.whole > before.whole) amongWhole.add(mark);
    }
  }
  if (votes["."] + votes[","] > 0) return { decimal: votes[","] > votes["."] ? "," : ".", settled: true };
  const ask = (example: string): InputError =>
    inputError("ambiguous-file")`${example} could have a decimal mark or a thousands separator. Give
      ${option("decimal", ".")} or ${option("decimal", ",")} to say which mark is the decimal one.`;
  if (votes[",?"] > 0) {
    if (delimiter === ";" && votes[".?"] === 0) return { decimal: ",", settled: true };
    if (delimiter === "," && amongWhole.has(",?") && !amongWhole.has(".?"))
      return { decimal: ".", settled: true };
    throw ask(examples[",?"]);
  }
  if (delimiter === ";" && amongWhole.has(".?")) throw ask(examples[".?"]);
  return { decimal: ".", settled: false };
}
