// The last stage: the result, with who its clusters are and what to warn of.

import type { Backend } from "../backend/backend.ts";
import { count } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import type { Message, Wording } from "../core/messages.ts";
import { phrase, warning, withWarnings } from "../core/messages.ts";
import { once } from "../core/once.ts";
import type { Label } from "../core/partition.ts";
import { encodeLabels, withoutOutliers } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { findMarkers } from "../explain/markers.ts";
import { againstClasses, sortClasses } from "../indices/adjusted-rand.ts";
import { MAX_ITERATIONS } from "../members/plan.ts";
import type { Answer } from "../model/confidence.ts";
import { inputRowsOf, perInputRow } from "../model/input-rows.ts";
import { makeModel } from "../model/make.ts";
import type { Model } from "../model/model.ts";
import { withGiven } from "../options/given.ts";
import { pick } from "../options/sets.ts";
import { CLUSTER, LEVELS, METHOD, option } from "../options/table.ts";
import type { Earlier } from "./changes.ts";
import { planDetails } from "./details.ts";
import type { Found, Method } from "./found.ts";
import type { Job } from "./job.ts";
import { describeLevels, listLevels } from "./levels.ts";
import { methodsOf } from "./methods.ts";
import type { ClusterOptions } from "./options.ts";
import { outliersWarning } from "./outliers.ts";
import { describeClusters } from "./profiles.ts";
import { type Clustering, hideModel, type LevelDetails, type Unworded } from "./result.ts";
import { verdictOf } from "./verdict.ts";
import { consensusOf } from "./voters.ts";

function warningsOf(
  backend: Backend,
  job: Job,
  { members, choice, answer: { sizes }, outliers }: Found,
): Message[] {
  const { settings, table, sample, mostClusters } = job;
  const all = [
    ...table.messages,
    ...job.messages,
    ...outliersWarning(table, outliers),
    ...choice.messages,
    ...backend.messages,
  ];
  if (settings.k === undefined && choice.k === mostClusters) {
    const canRise = job.messages.length === 0 && mostClusters < LIMITS.kMax;
    const remedy = canRise ? phrase` Raise ${{ ...option("kMax"), glossed: true }} to see.` : "";
    all.push(warning("k-max")`The best k is Kmax itself (${mostClusters}), so Kmax may be too low.${remedy}`);
  }
  if (sizes.length < choice.k) {
    all.push(warning("doubtful-k")`The cut at ${choice.k} has only ${sizes.length} clusters: no member
      parts them further.`);
  }
  if (members.capped > 0) {
    all.push(warning("capped-members")`${count(members.capped)} of ${count(members.ks.length)} members were
      still moving after ${MAX_ITERATIONS} iterations.`);
  }
  if (sample) {
    all.push(warning("sampled")`Fitted on a sample of ${count(sample.length)} rows; the other
      ${count(table.rows - sample.length)} were predicted. The figures per k describe the sample.`);
  }
  return all;
}

function accuracyOf({ labels }: Answer, truth: Label[]): number | null {
  const classes = sortClasses(encodeLabels(truth).codes);
  return classes.rows.length < 2 ? null : againstClasses(labels, classes);
}

/** Unless it `explains`, the result lists no markers and no associations. It numbers its clusters as the `earlier` model does. */
export async function describe(
  method: Method,
  job: Job,
  found: Found,
  given: ClusterOptions,
  step: Step,
  { explains, earlier, wording }: { explains: boolean; earlier?: Earlier; wording?: Wording },
): Promise<Clustering> {
  const { backend } = method;
  const { table, settings, data, conditioning } = job;
  const { members, consensus, choice, answer, levels, outliers, classifier } = found;
  const { saveConsensus } = settings;
  const matrix = saveConsensus
    ? await consensusOf(backend, found.voters(), saveConsensus, step.silent())
    : null;
  const k = answer.sizes.length;
  const labelling = { labels: answer.labels, levels: levels.map(({ labels }) => labels), outliers };
  const usual = withoutOutliers(answer.labels, outliers);
  const matched =
    earlier && (await import("./changes.ts")).matchClusters(perInputRow(table, usual), answer.sizes, earlier);
  const model = (): Model | null =>
    data.columns > 0 ? makeModel(classifier(), table, labelling, matched) : null;
  const makeDetails = planDetails(job, found);
  const describedLevels = once((): LevelDetails[] => {
    const known = { labels: answer.labels, clusters, associations: details().associations };
    const context = { outliers, unit: conditioning.factor, seed: settings.seed, known };
    return describeLevels(table, levels, context);
  });
  const details = once(() => ({
    ...makeDetails(),
    markers,
    consensus: matrix,
    get levels() {
      return describedLevels();
    },
  }));
  const validated = 1 / (1 + 5 * (settings.bootstrap ?? 0));
  const easiness =
    settings.validate &&
    (await (await import("./easiness.ts")).judgeAnswer(job, found, step.part(0, validated)));
  const jaccards =
    settings.bootstrap &&
    (await (
      await import("./bootstrap.ts")
    ).bootstrap(method, job, found, step.part(settings.validate ? validated : 0, 1, "bootstrap")));
  const profiling = step.part(1, 1, "profiles");
  const markers = explains
    ? await (method.markersOf ?? findMarkers)(table, usual, k, profiling)
    : answer.sizes.map(() => []);
  const clusters = describeClusters(table, answer, outliers, conditioning.factor, markers).map(
    (profile, at) => ({
      ...profile,
      ...(jaccards && { jaccard: jaccards[at] }),
    }),
  );
  const isAnnotated = explains && (table.others.length > 0 || table.truth);
  const used = Object.keys(METHOD).map((name) => [name, Reflect.get(settings, name) ?? null]);
  const result = {
    formatVersion: 1,
    k,
    labels: perInputRow(table, answer.labels),
    ...(table.names && { names: table.names }),
    confidence: perInputRow(table, answer.confidence),
    clusters,
    ...(matched && { changes: matched.changes }),
    associations: isAnnotated ? details().associations : [],
    ...(table.truth && { accuracy: accuracyOf(answer, table.truth) }),
    ...(settings.method === "auto" && {
      outliers: inputRowsOf(table, outliers),
      levels: listLevels(table, labelling.levels, outliers),
      scores: choice.scores,
    }),
    preparation: table.preparation,
    alternatives: choice.alternatives,
    structure: choice.structure,
    suggestions: consensus.suggestions,
    stability: consensus.stability,
    ...(easiness && { easiness }),
    cappedMembers: members.capped,
    backend: backend.info,
    options: {
      ...Object.fromEntries(used),
      sample: job.sample?.length ?? null,
      ...pick(settings, { ...LEVELS, bootstrap: CLUSTER.bootstrap }),
      ...table.recipe.settings,
    },
  } satisfies Unworded;
  const words = { verdict: verdictOf(result, choice.separation, wording), methods: methodsOf(result, table) };
  const judged = withGiven({ ...words, ...result }, table.given, given);
  const extras = { details: { get: details }, model: { get: once(model), enumerable: true } };
  const messages = [...warningsOf(backend, job, found), ...(earlier?.messages ?? [])];
  const described = Object.defineProperties(withWarnings(judged, messages), extras) as Clustering;
  return matched
    ? (await import("./renumber.ts")).renumber(described, matched.numbers)
    : hideModel(described);
}
