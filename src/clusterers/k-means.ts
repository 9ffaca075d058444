import type { Matrix } from "../core/matrix.ts";
import { countDistinctRows } from "../members/distinct.ts";
import { planMembers } from "../members/plan.ts";
import type { Clusterer } from "./clusterer.ts";

/** k-means from random rows of conditioned `data`, each member with a random k. */
export function kMeans(data: Matrix): Clusterer {
  return {
    countDistinct: (enough) => countDistinctRows(data, enough),
    async run(backend, settings, step) {
      const plan = planMembers(data, { ...settings, members: settings.ensembles * settings.ensembleSize });
      return { ...(await backend.kMeans([plan], step)), ks: plan.ks, unseen: settings.resample < 1 };
    },
  };
}
