import type { Backend } from "../backend/backend.ts";
import type { Workload } from "../backend/cost.ts";
import { openBackend } from "../backend/select.ts";
import type { Clusterer } from "../clusterers/clusterer.ts";
import type { Consensus } from "../consensus/measure.ts";
import type { Step } from "../core/progress.ts";
import type { Members } from "../members/members.ts";
import type { Choice } from "../selection/choice.ts";
import { choosePaper } from "../selection/paper.ts";
import { clustererOf } from "./clusterer.ts";
import type { Job } from "./job.ts";
import type { RunSettings } from "./options.ts";

/** What a method does with one job. */
export interface Approach {
  /** The job to begin with: Kmax may have been raised. */
  job: Job;
  clusterer: Clusterer;
  /** Starts what needs only the members. The function that it gives ends the choice of k. */
  startChoice(members: Members, settings: RunSettings): (consensus: Consensus, step: Step) => Promise<Choice>;
  /** The job to run again with a higher Kmax, or the job itself if the choice stands. */
  revise(job: Job, choice: Choice): Job;
}

/** `auto` or `paper`, with the back end that it runs on. */
export interface Method {
  backend: Backend;
  approach(job: Job, step: Step): Promise<Approach>;
}

/** The default method is loaded only when it is used. */
export async function openMethod(workload: Workload, settings: RunSettings): Promise<Method> {
  if (settings.method === "auto") return (await import("./auto/method.ts")).openAuto(workload, settings);
  return {
    backend: await openBackend(workload, settings),
    approach: async (job) => ({
      job,
      clusterer: clustererOf(job),
      startChoice: (_members, used) => async (consensus) => choosePaper(consensus, used),
      revise: (same) => same,
    }),
  };
}
