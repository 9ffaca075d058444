// From a prepared table to its cuts: the job, the members, their consensus and the choice of k.
import { type Consensus, measureConsensus } from "../consensus/measure.ts";
import { note } from "../core/messages.ts";
import type { Step } from "../core/progress.ts";
import type { Members } from "../members/members.ts";
import type { Choice } from "../selection/choice.ts";
import type { Job } from "./job.ts";
import type { Method } from "./method.ts";

/** What the stages gave. */
export interface Stages {
  job: Job;
  members: Members;
  consensus: Consensus;
  choice: Choice;
}

/** `milestones` are the shares of `step` at which the survey begins, and it and each later stage is done. */
export async function runStages(
  { backend, approach }: Method,
  first: Job,
  milestones: number[],
  step: Step,
): Promise<Stages> {
  const [planned, surveyed, made, merged, chosen] = milestones;
  const { clusterer, startChoice, revise, ...begun } = await approach(first, step.part(planned, surveyed));
  for (let { job } = begun; ; ) {
    const { settings, classes } = job;
    const members = await clusterer.run(backend, settings, step.part(surveyed, made, "members"));
    const endChoice = startChoice(members, settings);
    const consensus = await measureConsensus(backend, members, settings, classes, step.part(made, merged));
    const choice = await endChoice(consensus, step.part(merged, chosen, "choice"));
    const raised = revise(job, choice);
    if (raised === job) return { job, members, consensus, choice };
    await backend.release(members.partitions);
    job = raised;
    step.report(
      0,
      note`There may be more clusters, so the members run again with Kmax ${job.settings.kMax}.`,
    );
  }
}
