import { DETERMINISTIC_RESAMPLE, KINDS, LEIDEN_ENSEMBLES } from "../clusterers/kinds.ts";
import { count } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import { inputError } from "../core/messages.ts";
import type { Control } from "../core/progress.ts";
import type { OptionSet, Options, Settings } from "../options/sets.ts";
import { checkOptions, firstChanged, withDefaults } from "../options/sets.ts";
import { CLUSTER, EXTRAS, HARDWARE, LEVELS, METHOD, option } from "../options/table.ts";

/** The options of `cluster`. */
export interface ClusterOptions extends Options<typeof CLUSTER>, Control {}

const RUN = { ...METHOD, ...LEVELS, ...HARDWARE, ...EXTRAS };

/** Checked options, with the defaults filled in. The table holds those that shape its features. */
export type RunSettings = Settings<typeof RUN>;

const NEED_FEATURES = Object.fromEntries(Object.entries(CLUSTER as OptionSet).filter(([, { idle }]) => idle));

function checkLevels(given: ClusterOptions): void {
  const { k, kMax, level, kMin = 1 } = given;
  const choosing = firstChanged(given, LEVELS);
  const paper = given.fromLabels
    ? option("fromLabels")
    : given.method === "paper" && option("method", "paper");
  if (choosing && paper) {
    throw inputError(
      "conflicting-options",
    )`${choosing} is for the default method, so it cannot go with ${paper}.
      Leave one of them out, or give ${option("k")}.`;
  }
  if (level !== undefined && k !== undefined) {
    throw inputError(
      "conflicting-options",
    )`${option("level")} and ${option("k")} both fix the answer. Leave one
      of them out.`;
  }
  for (const [name, most] of [
    ["k", k],
    ["kMax", kMax],
  ] as const) {
    if (most === undefined || kMin <= most) continue;
    throw inputError("conflicting-options")`${option("kMin", kMin)} is above ${option(name, most)}. Lower the
      first or raise the second.`;
  }
}

/** Leiden's members draw no k and see the whole graph. */
function checkLeiden(given: ClusterOptions, settings: RunSettings): void {
  const { method, resample, resampleColumns } = METHOD;
  const other = firstChanged(given, { method, resample, resampleColumns });
  if (other) {
    throw inputError(
      "conflicting-options",
    )`${option("clusterer", "leiden")} clusters the default method's graph
      of all rows, so it cannot go with ${other}. Leave one of them out.`;
  }
  settings.ensembles = given.ensembles ?? LEIDEN_ENSEMBLES;
}

/** Refuses what is wrong whatever the data, and fills in the defaults. */
export function checkClusterOptions(options: ClusterOptions): RunSettings {
  const given = checkOptions(options, CLUSTER);
  checkLevels(given);
  const settings = withDefaults(given, RUN);
  if (given.kMax === undefined && settings.method === "auto" && !settings.fromLabels)
    settings.kMax = Math.min(LIMITS.kMax, Math.max(settings.kMax, settings.k ?? 1));
  if (KINDS[settings.clusterer].deterministic) settings.resample = given.resample ?? DETERMINISTIC_RESAMPLE;
  if (settings.clusterer === "leiden") checkLeiden(given, settings);
  const { k = 1, kMax, ensembles, ensembleSize, fromLabels } = settings;
  const needy = given.method === "auto" ? option("method", "auto") : firstChanged(given, NEED_FEATURES);
  if (fromLabels && needy) {
    throw inputError("conflicting-options")`${needy} needs features, and ${option("fromLabels")} reads only
      partitions. Leave one of them out.`;
  }
  if (k > kMax && (given.kMax !== undefined || settings.method === "paper" || fromLabels)) {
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
