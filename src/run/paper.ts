// Kuncheva and Vetrov's procedure, from top to bottom.

import type { Backend } from "../backend/backend.ts";
import { KINDS } from "../clusterers/kinds.ts";
import { cutTree } from "../consensus/cut.ts";
import { measureConsensus } from "../consensus/measure.ts";
import { once } from "../core/once.ts";
import { type Labels, labelsOfRows, numberBySize, pickPartitions } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { Members } from "../members/members.ts";
import { type Answer, confidenceGroup, MOST_KEPT_MEMBERS, measureConfidence } from "../model/confidence.ts";
import { fitClassifier } from "../model/fit.ts";
import { inputRowsOf } from "../model/input-rows.ts";
import { choosePaper } from "../selection/paper.ts";
import { clustererOf } from "./clusterer.ts";
import type { Found } from "./found.ts";
import { classesOf, type Job } from "./job.ts";
import { paperStages } from "./stages.ts";
import type { Voters } from "./voters.ts";

async function judgeCut(backend: Backend, members: Members, labels: Labels, step: Step): Promise<Answer> {
  const cut = numberBySize(labels);
  const group = confidenceGroup(members.ks, cut.sizes.length);
  return { ...cut, confidence: await measureConfidence(backend, members, group, cut, step) };
}

function votersOf({ table, fitted }: Job, { partitions, ks }: Members): Voters {
  return { partitions, ks, inputRows: inputRowsOf(table, fitted) };
}

/** Of the functions that it gives, only `voters` refers to the members, whose labels are many. */
export async function runPaper(backend: Backend, job: Job, whole: Step): Promise<Found> {
  const { table, settings, sample, fitted: seats, data, conditioning } = job;
  const stage = paperStages(whole, job);

  const members = await clustererOf(job).run(backend, settings, stage("members"));
  const consensus = await measureConsensus(
    backend,
    members,
    settings,
    classesOf(table, seats),
    stage("ensembles"),
  );
  stage("choice");
  const choice = choosePaper(consensus, settings);
  const cuts = cutTree(consensus.pooled, settings.kMax);

  const judge = judgeCut.bind(null, backend, members);
  const judging = stage("confidence");
  const own = await judge(cuts[choice.k - 2] ?? new Uint16Array(data.rows), judging.part(0, 0.3));
  const byK = settings.confidenceByK ? await judging.part(0.3, 1).each(cuts, judge) : null;

  const k = own.sizes.length;
  const kept = pickPartitions(
    members.partitions,
    confidenceGroup(members.ks, k).subarray(0, MOST_KEPT_MEMBERS),
  );
  const { convex } = KINDS[settings.clusterer];
  const train = once(() =>
    fitClassifier({ data, conditioning, labels: own.labels, k, members: kept, convex, thorough: true }),
  );
  const all =
    sample &&
    (await (await import("./sample.ts")).predictRest(backend, table, sample, own, train(), stage("predict")));
  // With a sample, the answer is numbered by the sizes in the whole table.
  const chosen = all ? labelsOfRows(all.answer.labels, seats) : own.labels;
  return {
    choice,
    answer: all?.answer ?? own,
    levels: [],
    outliers: [],
    members,
    consensus,
    seats,
    seatOf: (place) => place,
    covered: sample,
    cuts: () => cuts.map((cut, at) => (at + 2 === choice.k ? chosen : cut)),
    confidences: byK?.map(({ confidence }) => Float32Array.from(confidence)) ?? null,
    voters: votersOf.bind(null, job, members),
    classifier: () => all?.fitted ?? train(),
  };
}
