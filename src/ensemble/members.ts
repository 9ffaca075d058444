import type { Partitions } from "../backend/backend.ts";
import type { Matrix } from "../core/matrix.ts";
import { type LabelSet, partitionAt, UNSEEN } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { type Engine, type EngineOptions, withEngine } from "./engine.ts";
import { type PlanSettings, planMembers } from "./plan.ts";

/** Conditioned data to run members on, or ready-made members. */
export type Source = { data: Matrix } | { labels: LabelSet };

export interface MemberSettings extends EngineOptions, Omit<PlanSettings, "members"> {
  ensembles: number;
  ensembleSize: number;
}

/** The members, and the open engine that holds them. */
export interface Members extends Engine {
  partitions: Partitions;
  /** The k that each member drew, or for ready-made partitions its number of labels. */
  ks: Uint8Array;
  /** How many members stopped at the iteration cap. */
  capped: number;
}

function countLabels(partition: Uint8Array): number {
  const used = new Uint8Array(256);
  for (let row = 0; row < partition.length; row++) used[partition[row]] = 1;
  return used.subarray(0, UNSEEN).reduce((sum, each) => sum + each);
}

async function makeMembers(
  { backend }: Engine,
  source: Source,
  settings: MemberSettings,
  step: Step,
): Promise<Omit<Members, keyof Engine>> {
  if ("labels" in source) {
    const { labels } = source;
    const ks = Uint8Array.from({ length: labels.count }, (_, at) => countLabels(partitionAt(labels, at)));
    return { partitions: await backend.load(labels), capped: 0, ks };
  }
  const plan = planMembers(source.data, { ...settings, members: settings.ensembles * settings.ensembleSize });
  return { ...(await backend.runMembers(source.data, plan, step)), ks: plan.ks };
}

/** Runs or loads the members, and holds them for as long as `use` runs. */
export function withMembers<Result>(
  source: Source,
  settings: MemberSettings,
  step: Step,
  use: (members: Members) => Promise<Result>,
): Promise<Result> {
  const size =
    "data" in source
      ? { rows: source.data.rows, columns: source.data.columns, data: source.data }
      : { rows: source.labels.rows, columns: 0 };
  const job = { ...size, members: settings.ensembles * settings.ensembleSize, kMax: settings.kMax };
  return withEngine(job, settings, async (engine) => {
    const made = await makeMembers(engine, source, settings, step.part(0, 1, "members"));
    try {
      return await use({ ...engine, ...made });
    } finally {
      made.partitions.dispose();
    }
  });
}
