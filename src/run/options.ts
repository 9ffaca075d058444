import { DETERMINISTIC_RESAMPLE, KINDS } from "../clusterers/kinds.ts";
import { count } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import { inputError } from "../core/messages.ts";
import type { Control } from "../core/progress.ts";
import type { OptionSet, Options, Settings } from "../options/sets.ts";
import { checkOptions, firstChanged, withDefaults } from "../options/sets.ts";
import { CLUSTER, EXTRAS, HARDWARE, METHOD, option } from "../options/table.ts";

/** The options of `cluster`. */
export interface ClusterOptions extends Options<typeof CLUSTER>, Control {}

const RUN = { ...METHOD, ...HARDWARE, ...EXTRAS };

/** Checked options, with the defaults filled in. The table holds those that shape its features. */
export type RunSettings = Settings<typeof RUN>;

const NEED_FEATURES = Object.fromEntries(Object.entries(CLUSTER as OptionSet).filter(([, { idle }]) => idle));

/** Refuses what is wrong whatever the data, and fills in the defaults. */
export function checkClusterOptions(options: ClusterOptions): RunSettings {
  const given = checkOptions(options, CLUSTER);
  const settings = withDefaults(given, RUN);
  if (given.kMax === undefined && settings.method === "auto" && !settings.fromLabels)
    settings.kMax = Math.max(settings.kMax, settings.k ?? 1);
  if (KINDS[settings.clusterer].deterministic) settings.resample = given.resample ?? DETERMINISTIC_RESAMPLE;
  const { k = 1, kMax, ensembles, ensembleSize, fromLabels } = settings;
  const needy = given.method === "auto" ? option("method", "auto") : firstChanged(given, NEED_FEATURES);
  if (fromLabels && needy) {
    throw inputError("conflicting-options")`${needy} needs features, and ${option("fromLabels")} reads only
      partitions. Leave one of them out.`;
  }
  if (k > kMax) {
    throw inputError("conflicting-options")`${option("k", k)} is above Kmax, which is ${kMax}. Raise
      ${option("kMax")} or lower ${option("k")}.`;
  }
  if (!fromLabels && ensembles * ensembleSize > LIMITS.members) {
    throw inputError("past-limit")`${count(ensembles)} ensembles of ${count(ensembleSize)} are
      ${count(ensembles * ensembleSize)} members, above the limit of ${count(LIMITS.members)}. Lower
      ${option("ensembles")} or ${option("ensembleSize")}.`;
  }
  return fromLabels ? { ...settings, method: "paper" } : settings;
}
