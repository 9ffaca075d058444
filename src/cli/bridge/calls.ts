// The calls that Python and R make.
import type { Wording } from "../../core/messages.ts";
import type { Control } from "../../core/progress.ts";
import type { ValidateOptions } from "../../easiness/result.ts";
import type { Model } from "../../model/model.ts";
import { type OptionSet, pick } from "../../options/sets.ts";
import { CLUSTER, CLUSTER_TO_FILES, PREDICT, SWEEP, VALIDATE } from "../../options/table.ts";
import type { Source } from "../../prepare/table.ts";
import { checkClusterOptions } from "../../run/options.ts";
import { columnsGrid, type WantedColumns } from "./figures.ts";
import { consensusOfKept, type KeptMembers } from "./kept-members.ts";
import { type Restored, restoreFromEmbedding, restoreFromRows } from "./kept-report.ts";
import type { Language } from "./languages.ts";
import { consensusReply, easinessReply, levelsInTurn, perRow, tablesOf, warningsOf } from "./replies.ts";
import { type Keep, reportFor, runFor } from "./run.ts";
import type { SentTable } from "./table.ts";

/** The parts of a request that calls take as they came. */
export interface Sent {
  language: Language;
  table: SentTable;
  /** The JSON of an earlier reply's result. */
  stored: string;
  /** What a run is to keep, and what a later call is given of that. */
  keeps?: Keep[];
  kept: { report: Uint8Array; placed?: Uint8Array; members: KeptMembers };
  wanted: WantedColumns;
}

export interface Given extends Sent {
  rows(): { source: Source };
  options: Control;
  /** To predict by. */
  model?: Model;
  wording: Wording;
}

interface Call {
  options: OptionSet;
  run(given: Given): Promise<object>;
}

function restored({ kept, rows, options }: Given): Promise<Restored> {
  return restoreFromRows(kept.report, rows(), pick(options, CLUSTER), kept.placed);
}

export const CALLS: Record<string, Call> = {
  cluster: {
    options: CLUSTER_TO_FILES,
    run: runFor,
  },
  predict: {
    options: PREDICT,
    async run({ rows, options, model = null, wording }) {
      const result = await (await import("../../model/predict.ts")).predict(model, rows(), options);
      return {
        ...perRow(result),
        levels: levelsInTurn(result),
        coverage: result.coverage ?? 1,
        ...warningsOf(result, wording),
      };
    },
  },
  validate: {
    options: VALIDATE,
    async run({ rows, options, wording }) {
      const { validate } = await import("../../easiness/validate.ts");
      const summary = await validate(rows(), options as ValidateOptions);
      return { ...warningsOf(summary, wording), ...(await easinessReply(summary)) };
    },
  },
  sweep: {
    options: SWEEP,
    async run({ rows, options, wording }) {
      const [{ sweep }, { sweepGrid }] = await Promise.all([
        import("../../study/sweep.ts"),
        import("../../study/sweep-grid.ts"),
      ]);
      const summary = await sweep(rows(), options as Parameters<typeof sweep>[1]);
      if ("scripts" in summary) return { summary, tables: { runs: {} } };
      return { summary, ...warningsOf(summary, wording), tables: tablesOf({ runs: sweepGrid(summary) }) };
    },
  },
  reportOnRun: {
    options: CLUSTER_TO_FILES,
    run: async (given) => ({ html: await reportFor(given, await restored(given)) }),
  },
  reportOnEmbedding: {
    options: {},
    run: async (given) => ({
      html: await reportFor(given, await restoreFromEmbedding(given.kept.report, given.rows())),
    }),
  },
  report: { options: {}, run: async (given) => ({ html: await reportFor(given, JSON.parse(given.stored)) }) },
  columns: {
    options: CLUSTER,
    run: async (given) => tablesOf({ columns: columnsGrid(await restored(given), given.wanted) }),
  },
  consensus: {
    options: CLUSTER,
    run: async ({ options, kept }) => ({
      consensus: consensusReply(
        await consensusOfKept(kept.members, checkClusterOptions(options).saveConsensus || true),
      ),
    }),
  },
  addGpu: { options: {}, run: async () => (await import("./add-gpu.ts")).addGpu() },
};
