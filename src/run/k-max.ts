// Kmax is lowered to what the rows allow.
import { count } from "../core/format.ts";
import { inputError, warning } from "../core/messages.ts";
import { option } from "../options/table.ts";
import type { Job } from "./job.ts";
import type { RunSettings } from "./options.ts";

/** Lowers Kmax to the number of distinct rows or to half the rows. `distinct` is counted as far as any k that was asked for. */
export function lowerKMax(
  settings: RunSettings,
  isSample: boolean,
  rows: number,
  distinct: number,
): Pick<Job, "settings" | "messages"> {
  const sampled = isSample ? " sampled" : "";
  if (distinct < 2) {
    throw inputError("nothing-to-cluster")`All ${count(rows)}${sampled} rows are equal, so there is nothing
      to cluster.`;
  }
  const most = Math.min(distinct, Math.floor(rows / 2));
  const reason =
    most === distinct ? `the number of distinct${sampled} rows` : `half of the ${rows}${sampled} rows`;
  for (const name of ["k", "kMin"] as const) {
    const k = settings[name] ?? 1;
    if (k > most)
      throw inputError("bad-option")`${option(name, k)} is too many clusters: at most ${most} can be cut,
        ${reason}.`;
  }
  if (most >= settings.kMax) return { settings, messages: [] };
  const lowered = warning("k-max")`Kmax was lowered from ${settings.kMax} to ${most}, ${reason}.`;
  return { settings: { ...settings, kMax: most }, messages: [lowered] };
}
