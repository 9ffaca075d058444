// The default method. Its long steps share the back end's workers, so that this thread only hands out work.
import type { Workload } from "../../backend/cost.ts";
import { tasks as cpuTasks } from "../../backend/cpu/tasks.ts";
import cpuScript from "../../backend/cpu/worker.ts?script";
import { openBackend, threadsFor } from "../../backend/select.ts";
import { twoViews } from "../../clusterers/two-views.ts";
import type { Step } from "../../core/progress.ts";
import { Pool } from "../../runtime/pool.ts";
import { joinScripts } from "../../runtime/tasks.ts";
import { chooseAuto, findCuts } from "../../selection/auto.ts";
import { clustererOf } from "../clusterer.ts";
import type { Job } from "../job.ts";
import { raiseForPieces, raiseForScores } from "../k-max.ts";
import type { Approach, Method } from "../method.ts";
import type { RunSettings } from "../options.ts";
import { type Engine, surveyRows } from "./survey.ts";
import { tasks } from "./tasks.ts";
import script from "./worker.ts?script";

async function approach(engine: Engine, job: Job, step: Step): Promise<Approach> {
  const survey = await surveyRows(engine, job, step.part(0, 1, "neighbours"));
  return {
    job: await raiseForPieces(job, survey),
    clusterer:
      job.settings.clusterer === "kmeans"
        ? twoViews(job.data, survey.neighbourhoods, engine.pool)
        : clustererOf(job),
    startChoice(members, settings) {
      const cuts = step.ahead((own) => findCuts(engine, members, survey, settings, own));
      return async ({ stability }, shown) =>
        chooseAuto(await cuts(shown), await survey.structure, stability, settings);
    },
    revise: (latest, choice) => raiseForScores(latest, survey, choice),
  };
}

export async function openAuto(workload: Workload, settings: RunSettings): Promise<Method> {
  const { workers, joins } = threadsFor(workload, settings);
  const pool = new Pool({ ...cpuTasks, ...tasks }, joinScripts(cpuScript, script), workers, joins);
  const backend = await openBackend(workload, settings, pool);
  return { backend, approach: (job, step) => approach({ backend, pool }, job, step) };
}
