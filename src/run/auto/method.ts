// The default method, from top to bottom. Its long steps share the back end's workers.

import type { Backend } from "../../backend/backend.ts";
import type { Workload } from "../../backend/cost.ts";
import { tasks as cpuTasks } from "../../backend/cpu/tasks.ts";
import cpuScript from "../../backend/cpu/worker.ts?script";
import { openBackend, threadsFor } from "../../backend/select.ts";
import { atomConsensus } from "../../consensus/atoms.ts";
import { measureConsensus } from "../../consensus/measure.ts";
import type { Step } from "../../core/progress.ts";
import { shareMarkers } from "../../explain/markers.ts";
import { findAtoms } from "../../graph/atoms.ts";
import type { Answer } from "../../model/confidence.ts";
import { Pool } from "../../runtime/pool.ts";
import { joinScripts } from "../../runtime/tasks.ts";
import { allowanceOf } from "../../selection/allowance.ts";
import { chooseAuto } from "../../selection/auto.ts";
import { structureOf } from "../../selection/root.ts";
import { RULES, TUNING } from "../../selection/tuning.ts";
import type { Found, Method } from "../found.ts";
import { classesOf, type Job, withoutRows } from "../job.ts";
import type { RunSettings } from "../options.ts";
import { autoStages } from "../stages.ts";
import { answerAt, confidencesOf } from "./answers.ts";
import { startMembers, votersOf } from "./members.ts";
import { checkRecorded, tiesOf } from "./recorded.ts";
import { placeRows } from "./rows.ts";
import { spaceOf } from "./space.ts";
import { tasks } from "./tasks.ts";
import script from "./worker.ts?script";

/** What computes the default method. */
export interface Engine {
  backend: Backend;
  pool: Pool<typeof tasks>;
}

async function runAuto(engine: Engine, job: Job, whole: Step): Promise<Found> {
  const { backend, pool } = engine;
  const { table, settings, fitted } = job;
  const { seed, kMax, k = 1, kMin = 1 } = settings;
  const stage = autoStages(whole, job);

  // The neighbour graph of all rows, and its atoms.
  const linking = stage("neighbours");
  const space = spaceOf(backend, job.data);
  const points = await space(job.data, linking.part(0, 0.1));
  const atoms = await findAtoms(
    engine,
    points,
    { ...TUNING, endsAtGaps: RULES.gaps, seed },
    linking.part(0.1, 1),
  );

  // The members, their consensus, and its levels. The other members, and the paper's indices, are made meanwhile.
  const running = stage("members");
  const { finish, seats, seatOf, ofAtoms } = await startMembers(engine, job, atoms, running.part(0, 0.3));
  const merging = whole.ahead((own) => atomConsensus(pool, ofAtoms, own));
  const ties = tiesOf(job, atoms);
  const together = await merging(whole.silent());
  const { links: _, ...unlinked } = atoms;
  const input = {
    atoms: unlinked,
    consensus: together,
    ties,
    allowance: allowanceOf(atoms, ties),
    cuts: Math.max(kMax, k, kMin),
    most: job.mostClusters,
    seed,
  };
  const finding = whole.ahead((own) => pool.call("findLevels", input, own));
  const members = await finish(running.part(0.3, 1));
  const consensus = await measureConsensus(
    backend,
    members,
    settings,
    classesOf(table, seats),
    stage("ensembles"),
  );
  const found = await finding(stage("choice"));

  // Whether there are clusters at all, and what lies between them.
  const structure = structureOf(checkRecorded(job, atoms, found.root));
  const isBackground = new Set(RULES.background && structure?.found ? found.background.points : []);
  const background = [...fitted.filter((_, at) => isBackground.has(atoms.pointOf[at]))];
  if (background.length > 0 && found.background.wasCluster) {
    await backend.release(members.partitions);
    return runAuto(engine, withoutRows(job, background), whole);
  }

  // Every row's labels and confidence.
  const choice = chooseAuto(found, structure, settings);
  const { levels } = choice;
  const outliers = [...job.outliers, ...background].sort((a, b) => a - b);
  const { placed, classifierOf } = await placeRows(
    backend,
    { job, space, atoms, ofAtoms, found, outliers },
    stage("confidence"),
  );
  const answer = answerAt(placed, choice.k);
  const cut = (own: number): Answer => (own === choice.k ? answer : answerAt(placed, own));
  const levelAnswers = levels.map(cut);
  return {
    choice,
    answer,
    levels: levelAnswers,
    outliers,
    members,
    consensus,
    seats,
    seatOf: (place) => seatOf[placed.atomOf[job.fitted[place]]],
    covered: null,
    cuts: () =>
      Array.from(
        { length: kMax - 1 },
        (_, at) => (levelAnswers[levels.indexOf(at + 2)] ?? cut(at + 2)).labels,
      ),
    confidences: settings.confidenceByK ? confidencesOf(placed, kMax) : null,
    placed,
    voters: () => votersOf(job, members, seatOf, placed),
    classifier: () => classifierOf(answer),
  };
}

export async function openAuto(workload: Workload, settings: RunSettings): Promise<Method> {
  const { workers, joins } = threadsFor(workload, settings);
  const pool = new Pool({ ...cpuTasks, ...tasks }, joinScripts(cpuScript, script), workers, joins);
  const backend = await openBackend(workload, settings, pool);
  return {
    backend,
    run: (job, step) => runAuto({ backend, pool }, job, step),
    markersOf: (...given) => shareMarkers(pool, ...given),
  };
}
