import { openFolder } from "#platform/folder";
import { formatCsv } from "../core/csv.ts";
import { asFlag, type Message, toText, within, withWarnings } from "../core/messages.ts";
import type { Control } from "../core/progress.ts";
import { backendWarnings } from "../jobs/execute.ts";
import { checkExecution, type Pending, type Waiting } from "../jobs/execution.ts";
import type { Outcome } from "../jobs/plan.ts";
import { withGiven } from "../options/given.ts";
import { checkOptions, inCommon, type Options, omit, pick } from "../options/sets.ts";
import { COLUMNS, ENSEMBLES, PREPARATION, SIZE_AXES, SWEEP, VARIANT } from "../options/table.ts";
import type { Rows } from "../prepare/table.ts";
import {
  type Cell,
  checkRuns,
  combine,
  executeGrid,
  type Lists,
  planGrid,
  readWith,
  varying,
  withoutRepeats,
} from "./grid.ts";
import { checkOwnTables } from "./own-tables.ts";
import { fieldOf, type SweepResult, type SweepRun } from "./result.ts";
import { areSets, type LabelledSet, type Source, sourceOf } from "./sets.ts";
import { SWEEP_HEADER, sweepGrid } from "./sweep-grid.ts";

/** The options of the method and of preparation each take one value or a list. */
export interface SweepOptions extends Options<typeof SWEEP>, Control {}

/** `others` are the settings that vary besides the sizes. */
function runOf({ set, combination, task }: Cell, outcome: Outcome, others: string[]): SweepRun {
  const { kMax, rows, ensembles, ensembleSize, seed } = task;
  const { k, confidence, accuracy, seconds, peakMemoryMb } = outcome;
  const atK = outcome.stability.find((row) => row.k === k);
  const settings: Record<string, unknown> = { set, ...combination, ...task };
  return {
    ...{ kMax, rows, ensembles, ensembleSize, seed },
    ...Object.fromEntries(others.map((name) => [fieldOf(name), settings[name]])),
    kMaxUsed: outcome.stability.length + 1,
    k,
    stability: atK?.combined ?? null,
    pairwiseIndividual: atK?.pairwiseIndividual ?? null,
    pairwiseEnsemble: atK?.pairwiseEnsemble ?? null,
    confidence,
    accuracy,
    accuracyEnsemble: k === 1 && accuracy !== null ? 0 : (atK?.accuracyEnsemble ?? null),
    seconds,
    ...(peakMemoryMb && { peakMemoryMb }),
  };
}

/** Each of the runs' warnings once, with how many gave it. */
function warningsOf(outcomes: Outcome[]): Message[] {
  const tallies = new Map<string, [Message, number]>();
  for (const each of outcomes.flatMap(({ warnings }) => warnings)) {
    const text = toText(each, asFlag);
    tallies.set(text, [each, 1 + (tallies.get(text)?.[1] ?? 0)]);
  }
  return Array.from(tallies.values(), ([each, runs]) =>
    within(`In ${runs} of ${outcomes.length} runs`, each),
  );
}

/** The settings that the runs have alike, less those that are `swept`. k-means goes without saying. */
function sharedOptions(cells: Cell[], swept: Lists): SweepResult["options"] {
  const { clusterer, ...rest } = inCommon(
    cells.map(({ task, settings }) => ({ ...pick(task, VARIANT), ...settings })),
  );
  return omit(
    { ...rest, ...(clusterer !== "kmeans" && clusterer ? { clusterer } : {}) } as Record<string, unknown>,
    ...Object.keys(swept),
  );
}

/** `sweep`, for sets that are read when they are needed. A lone one may have no name. */
export async function sweepSources(sources: Source[], options: SweepOptions): Promise<SweepResult | Pending> {
  const given = checkOptions(options, SWEEP);
  checkExecution(given);
  const { out, seeds = 1 } = given;
  const sizes = {
    kMax: given.kMax ?? [ENSEMBLES.kMax.default],
    // Each clusterer has its own default number of ensembles.
    ...pick(given, { rows: SIZE_AXES.rows, ensembles: SIZE_AXES.ensembles }),
    ensembleSize: given.ensembleSize ?? [ENSEMBLES.ensembleSize.default],
  } as Lists;
  const others = pick(given, { ...VARIANT, ...PREPARATION }) as Lists;
  checkRuns(seeds);
  const combinations = combine({ ...others, ...sizes, seed: [...new Array(seeds).keys()] }, sources.length);
  const planned = await planGrid(sources, combinations, { columns: pick(given, COLUMNS), out });
  const { cells } = planned;
  const tasks = cells.map(({ task }) => task);

  const swept = varying({ set: sources.map(({ name }) => name), ...others });
  const common = inCommon(tasks);
  const [rows, ensembles] = (["rows", "ensembles"] as const).map(
    (name) => sizes[name] ?? (common[name] ? [common[name]] : []),
  );
  const grid = { ...swept, kMax: sizes.kMax, rows, ensembles, ensembleSize: sizes.ensembleSize, seeds };
  const shared = sharedOptions(cells, swept);
  await checkOwnTables(given, ["sweep.csv"], SWEEP_HEADER);
  const settings = {
    command: "sweep",
    ...shared,
    ...omit(grid, "rows"),
    ensembles: [...new Set(tasks.map((task) => task.ensembles))],
    rows: [...new Set(tasks.map((task) => task.rows))],
  };
  const outcomes = await executeGrid(planned, settings, options);
  if (!Array.isArray(outcomes)) return outcomes;

  // Each clusterer has its own default for it.
  const shown = Object.keys({ ...swept, ...(!("resample" in shared) && { resample: [] }) });
  const runs = cells.map((cell, run) => runOf(cell, outcomes[run], shown));
  const figures = { formatVersion: 1, grid, runs, backend: outcomes[0].backend, options: shared };
  const said = cells.flatMap(({ set, messages }) => messages.map((each) => (set ? within(set, each) : each)));
  const result = withWarnings(figures as Omit<SweepResult, "warnings">, [
    ...withoutRepeats(said),
    ...backendWarnings(outcomes),
    ...warningsOf(outcomes),
  ]);
  if (out) await openFolder(out).write("sweep.csv", formatCsv(...sweepGrid(result)));
  return withGiven(result, readWith(cells), given);
}

/**
 * Runs `cluster` on a grid of settings, for one table or for several as `{ name, rows, truth }`. With `out` it also
 * writes `sweep.csv` there.
 *
 * @example
 * const { runs } = await sweep(generate("blobs"), { kMax: [5, 10], method: ["auto", "paper"], seeds: 2 });
 */
export function sweep(
  rows: Rows | readonly LabelledSet[],
  options?: SweepOptions & Waiting,
): Promise<SweepResult>;
export function sweep(
  rows: Rows | readonly LabelledSet[],
  options?: SweepOptions,
): Promise<SweepResult | Pending>;
export function sweep(
  rows: Rows | readonly LabelledSet[],
  options: SweepOptions = {},
): Promise<SweepResult | Pending> {
  return sweepSources((areSets(rows) ? rows : [{ name: "", rows }]).map(sourceOf), options);
}
