// The last stage: the answer's confidence, its model, who its clusters are, and what to warn of.
import type { Backend } from "../backend/backend.ts";
import { KINDS } from "../clusterers/kinds.ts";
import { count } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import type { Message } from "../core/messages.ts";
import { phrase, warning, withWarnings } from "../core/messages.ts";
import { once } from "../core/once.ts";
import type { Label } from "../core/partition.ts";
import { encodeLabels, pickPartitions } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { findMarkers } from "../explain/markers.ts";
import { againstClasses, sortClasses } from "../indices/adjusted-rand.ts";
import { MAX_ITERATIONS } from "../members/plan.ts";
import type { Answer } from "../model/confidence.ts";
import { MOST_KEPT_MEMBERS } from "../model/confidence.ts";
import type { FittedClassifier, TrainingRun } from "../model/fit.ts";
import { fitClassifier } from "../model/fit.ts";
import { inputRowsOf, perInputRow } from "../model/input-rows.ts";
import type { Model } from "../model/model.ts";
import { storedRecipe, toModel } from "../model/model.ts";
import { withGiven } from "../options/given.ts";
import { pick } from "../options/sets.ts";
import { CLUSTER, METHOD, option } from "../options/table.ts";
import { planDetails, withoutOutliers } from "./details.ts";
import type { Job } from "./job.ts";
import { confidenceByK, judgeCut, pooledMatrix } from "./judge.ts";
import type { Method } from "./method.ts";
import type { ClusterOptions } from "./options.ts";
import { outliersWarning, planRejoining } from "./outliers.ts";
import { describeClusters } from "./profiles.ts";
import { type Clustering, type ClusterResult, hideModel, type UsedOptions } from "./result.ts";
import type { Stages } from "./stages.ts";
import { verdictOf } from "./verdict.ts";
import { sampleSize } from "./workload.ts";

function warningsOf(backend: Backend, { job, members, choice }: Stages, { sizes }: Answer): Message[] {
  const { settings, table, sample } = job;
  const all = [
    ...table.messages,
    ...job.messages,
    ...outliersWarning(job),
    ...choice.messages,
    ...backend.messages,
  ];
  if (settings.k === undefined && choice.k === settings.kMax) {
    const canRise = job.messages.length === 0 && settings.kMax < LIMITS.kMax;
    const remedy = canRise ? phrase` Raise ${{ ...option("kMax"), glossed: true }} to see.` : "";
    all.push(
      warning("k-max")`The best k is Kmax itself (${settings.kMax}), so Kmax may be too low.${remedy}`,
    );
  }
  if (sizes.length < choice.k) {
    all.push(warning("doubtful-k")`The cut at ${choice.k} has only ${sizes.length} clusters: no member
      parts them further.`);
  }
  if (members.capped > 0) {
    all.push(warning("capped-members")`${count(members.capped)} of ${count(members.ks.length)} members were
      still moving after ${MAX_ITERATIONS} iterations.`);
  }
  if (sample && settings.sample !== undefined) {
    all.push(warning("sampled")`Fitted on a sample of ${count(sample.length)} rows; the other
      ${count(table.rows - sample.length)} were predicted. The figures per k describe the sample.`);
  }
  return all;
}

/** The number of rows that were fitted on, where some were not; "all" where the default would have left some out. */
function usedSample({ table, sample, settings }: Job): UsedOptions["sample"] {
  if (sample) return sampleSize(table.rows, settings);
  return sampleSize(table.rows, { ...settings, sample: undefined }) < table.rows ? "all" : null;
}

function accuracyOf({ labels }: Answer, truth: Label[]): number | null {
  const classes = sortClasses(encodeLabels(truth).codes);
  return classes.rows.length < 2 ? null : againstClasses(labels, classes);
}

/** The answer for every row of the table, and how to get its model: one is fitted only when it is needed. */
async function extend(
  backend: Backend,
  job: Job,
  answer: Answer,
  training: Pick<TrainingRun, "labels" | "members">,
  step: Step,
): Promise<{ answer: Answer; model(): Model | null; standIns?: Uint32Array | null }> {
  const { table, sample, data, conditioning, outliers } = job;
  const recipe = storedRecipe(table.recipe);
  const { convex } = KINDS[job.settings.clusterer];
  const train = (): FittedClassifier =>
    fitClassifier({ data, conditioning, k: answer.sizes.length, convex, ...training });
  if (!sample) return { answer, model: () => (data.columns > 0 ? toModel(train(), recipe) : null) };
  const predicting = step.part(0, 1, "predict");
  const { predictRest } = await import("./sample.ts");
  const fitted = train();
  const all = await predictRest(backend, job, sample, { ...fitted, answer }, predicting);
  for (const row of outliers) all.answer.confidence[row] = 0;
  return {
    answer: all.answer,
    standIns: all.standIns,
    model: () => toModel({ ...fitted, classifier: all.classifier }, recipe),
  };
}

/** Unless it `explains`, the result lists no markers and no associations. */
export async function describe(
  method: Method,
  stages: Stages,
  given: ClusterOptions,
  whole: Step,
  explains: boolean,
): Promise<Clustering> {
  const { backend } = method;
  const { job, members, consensus, choice } = stages;
  const { table, settings } = job;
  const rejoining = planRejoining(job);
  const step = whole.part(0, 1 / (1 + 20 * (settings.bootstrap ?? 0)));
  const chosen = choice.labelsByK[choice.k - 2] ?? new Uint8Array(job.data.rows);
  const { fitted, group, ...judgement } = await judgeCut(
    backend,
    stages,
    rejoining,
    chosen,
    step.part(0, 0.03, "confidence"),
  );
  const confidences = settings.confidenceByK
    ? await confidenceByK(backend, stages, rejoining, step.part(0.03, 0.09))
    : null;
  const matrix = settings.saveConsensus
    ? await pooledMatrix(backend, stages, rejoining, step.part(0.09, 0.1, "consensus"))
    : null;
  const training = {
    labels: fitted.labels,
    members: pickPartitions(members.partitions, group.subarray(0, MOST_KEPT_MEMBERS)),
  };
  const extended = settings.validate ? 0.5 : 1;
  const { answer, model, standIns } = await extend(
    backend,
    job,
    judgement.answer,
    training,
    step.part(0.1, extended),
  );
  const k = answer.sizes.length;
  const markers = once(() => findMarkers(table, withoutOutliers(answer.labels, job.outliers), k));
  const makeDetails = planDetails(stages, rejoining, { answer, standIns, confidences });
  const details = once(() => ({ ...makeDetails(), markers: markers(), consensus: matrix }));
  const easiness =
    settings.validate &&
    (await (await import("./easiness.ts")).judgeAnswer(stages, fitted, step.part(0.5, 1)));
  const resampling = settings.bootstrap && whole.part(1 / (1 + 20 * settings.bootstrap), 1, "bootstrap");
  const jaccards =
    resampling &&
    (await (await import("./bootstrap.ts")).bootstrap(method, job, answer.labels, k, resampling));
  whole.part(1, 1, "profiles");
  const clusters = describeClusters(table, answer, job.outliers, job.conditioning.factor).map(
    (profile, at) => ({
      ...profile,
      markers: explains ? markers()[at] : [],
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
    associations: isAnnotated ? details().associations : [],
    ...(table.truth && { accuracy: accuracyOf(answer, table.truth) }),
    ...(settings.method === "auto" && { outliers: inputRowsOf(table, job.outliers), scores: choice.scores }),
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
      sample: usedSample(job),
      ...pick(settings, { bootstrap: CLUSTER.bootstrap }),
      ...table.recipe.settings,
    },
  } satisfies Omit<ClusterResult, "warnings" | "verdict">;
  const judged = withGiven({ verdict: verdictOf(result), ...result }, table.given, given);
  const extras = { details: { get: details }, model: { get: once(model), enumerable: true } };
  return hideModel(
    Object.defineProperties(withWarnings(judged, warningsOf(backend, stages, answer)), extras) as Clustering,
  );
}
