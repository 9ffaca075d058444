import type { Backend } from "../backend/backend.ts";
import type { Matrix } from "../core/matrix.ts";
import type { Group } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { countDistinctRows } from "../members/distinct.ts";
import type { Members } from "../members/members.ts";
import { planMembers } from "../members/plan.ts";
import type { Clusterer, MemberSettings } from "./clusterer.ts";

/** The members in `group`, or all. Their labels do not depend on which others run. */
export async function runKMeans(
  data: Matrix,
  backend: Backend,
  settings: MemberSettings,
  step: Step,
  group?: Group,
): Promise<Members> {
  const plan = planMembers(data, { ...settings, members: settings.ensembles * settings.ensembleSize, group });
  return { ...(await backend.kMeans([plan], step)), ks: plan.ks, unseen: settings.resample < 1 };
}

/** k-means from random rows of conditioned `data`, each member with a random k. */
export function kMeans(data: Matrix): Clusterer {
  return {
    countDistinct: (enough) => countDistinctRows(data, enough),
    run: (backend, settings, step) => runKMeans(data, backend, settings, step),
  };
}
