// From lists of values to a plan with a run for each set and combination.
import { openFolder } from "#platform/folder";
import { count } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import { errorWithin, InputError, inputError, type Message, toText } from "../core/messages.ts";
import { execute } from "../jobs/execute.ts";
import type { Pending } from "../jobs/execution.ts";
import { type Outcome, type Plan, type PlannedRun, toInput } from "../jobs/plan.ts";
import { inCommon, omit, pick } from "../options/sets.ts";
import { METHOD, option, PREPARATION } from "../options/table.ts";
import type { Table, TableSettings } from "../prepare/table.ts";
import type { FeatureOptions } from "../read/options.ts";
import { isAngular } from "../run/clusterer.ts";
import { checkFits } from "../run/cost.ts";
import { type ClusterOptions, checkClusterOptions } from "../run/options.ts";
import { workloadOf } from "../run/workload.ts";
import type { Value } from "./result.ts";
import { checkNames, type Prepared, type Source } from "./sets.ts";

/** Per option, its values; and one value of each. */
export type Lists = Record<string, readonly Value[]>;
export type Combination = Record<string, Value>;

/** One run, with what it was planned from. */
export interface Cell {
  set: string;
  combination: Combination;
  task: PlannedRun;
  /** The table as this release reads it. Null only where it refuses one whose run is stored. */
  table: Table | null;
  /** Of the features that the run has. */
  columns: number;
  settings: TableSettings;
  messages: Message[];
  /** What is said of a run that another release stored. */
  remark?: Message;
}

/** Every run of a command. */
export interface Grid {
  inputs: Plan["inputs"];
  cells: Cell[];
}

/** What all runs share. */
interface Shared {
  columns: FeatureOptions;
  out?: string;
  /** Throws if a table will not do. Without it, a run that is stored needs no table. */
  check?(table: Table): void;
}

/** Every combination, with the first option outermost. */
export function combine(lists: Lists, sets: number): Combination[] {
  for (const [name, values] of Object.entries(lists)) {
    if (new Set(values).size === values.length) continue;
    throw inputError(
      "bad-option",
    )`${{ option: name, values: [] }} lists a value twice. Only another seed gives
      another run.`;
  }
  checkRuns(Object.values(lists).reduce((product, { length }) => product * length, sets));
  return Object.entries(lists).reduce<Combination[]>(
    (earlier, [name, values]) =>
      earlier.flatMap((each) => values.map((value) => ({ ...each, [name]: value }))),
    [{}],
  );
}

export function checkRuns(runs: number): void {
  if (runs <= LIMITS.runs) return;
  throw inputError(
    "past-limit",
  )`The grid has ${count(runs)} runs, above the limit of ${count(LIMITS.runs)}. Split it
    into several.`;
}

/** The options that take more than one value. */
export function varying(lists: Lists): Lists {
  return Object.fromEntries(Object.entries(lists).filter(([, values]) => values.length > 1));
}

export function withoutRepeats(messages: Message[]): Message[] {
  return [...new Map(messages.map((message) => [toText(message), message])).values()];
}

function withinSet(name: string, error: unknown): unknown {
  return name ? errorWithin(name, error) : error;
}

/** Per set and combination, its table. Combinations that prepare it alike share one. */
async function prepareAll(
  sources: Source[],
  steps: { asked: Prepared["asked"]; method: string }[],
  { out, check }: Shared,
  mayRefuse: boolean,
): Promise<Prepared[][]> {
  const prepare = async (source: Source, asked: Prepared["asked"]): Promise<Prepared> => {
    const origin = out && (await source.originOf?.(asked));
    const known = { set: source.name, asked, methods: new Set<string>(), origin };
    try {
      const table = await source.prepare(asked);
      const input = { ...toInput(table), origin };
      check?.(table);
      return { ...known, table, input };
    } catch (error) {
      if (mayRefuse && error instanceof InputError) return { ...known, refusal: error };
      throw withinSet(source.name, error);
    }
  };
  const all: Prepared[][] = [];
  for (const source of sources) {
    const made = new Map<string, Prepared>();
    const own: Prepared[] = [];
    for (const { asked, method } of steps) {
      const key = JSON.stringify([pick(asked, PREPARATION), asked.method]);
      const prepared = made.get(key) ?? (await prepare(source, asked));
      made.set(key, prepared);
      prepared.methods.add(method);
      own.push(prepared);
    }
    all.push(own);
  }
  return all;
}

/** Checks every run before any is made. The cells go by set, and then by combination. */
export async function planGrid(
  sources: Source[],
  combinations: Combination[],
  shared: Shared,
): Promise<Grid> {
  checkNames(sources);
  const asked = combinations.map((each) => checkClusterOptions(pick(each as ClusterOptions, METHOD)));
  const folder = shared.out === undefined ? null : openFolder(shared.out);
  const store = folder && (await (await import("../jobs/store.ts")).Store.find(folder));
  const steps = asked.map(({ method }, at) => ({
    method,
    asked: {
      ...shared.columns,
      ...pick(combinations[at] as FeatureOptions, PREPARATION),
      method: store?.plan.unprepared ? "paper" : method,
    },
  }));
  const tables = await prepareAll(sources, steps, shared, Boolean(store && !shared.check));
  const findEarlier =
    folder &&
    store &&
    (await (await import("./earlier.ts")).findEarlier(folder, store, [...new Set(tables.flat())]));

  const inputs: Plan["inputs"] = [];
  const placeOf = (input: Plan["inputs"][number]): number =>
    inputs.includes(input) ? inputs.indexOf(input) : inputs.push(input) - 1;
  const planCell = (prepared: Prepared, at: number): Cell => {
    const { set, table = null, input, refusal } = prepared;
    const [combination, settings] = [combinations[at], asked[at]];
    const angular = settings.clusterer !== "kmeans" && table && isAngular(table) && { angular: true };
    const run = { ...pick(settings, omit(METHOD, "fromLabels")), ...angular };
    const earlier = findEarlier?.(prepared, run, combination.rows as number | undefined);
    if (earlier) {
      const task = { input: placeOf(earlier.input), rows: earlier.rows, ...run };
      const { columns } = earlier.input;
      return {
        set,
        combination,
        task,
        table,
        columns,
        settings: earlier.settings,
        messages: [],
        remark: earlier.warning,
      };
    }
    if (!table || !input) throw refusal;
    const { columns, recipe, messages } = table;
    const rows = Number(combination.rows ?? table.rows);
    if (rows > table.rows)
      throw inputError(
        "bad-option",
      )`${option("rows", rows)} is more than the table's ${count(table.rows)} rows.`;
    checkFits(workloadOf({ rows, columns }, settings), settings);
    const task = { input: placeOf(input), rows, ...run };
    return { set, combination, task, table, columns, settings: recipe.settings, messages };
  };
  const cells = tables.flatMap((own) => {
    try {
      return own.map(planCell);
    } catch (error) {
      throw withinSet(own[0].set, error);
    }
  });
  return { inputs, cells };
}

/** Makes the runs that are missing, and gives each cell's outcome. `settings` are what the folder records. */
export async function executeGrid(
  { inputs, cells }: Grid,
  settings: Plan["settings"],
  options: Parameters<typeof execute>[1],
): Promise<Outcome[] | Pending> {
  const outcomes = await execute({ inputs, tasks: cells.map(({ task }) => task), settings }, options);
  if (!Array.isArray(outcomes)) return outcomes;
  return outcomes.map((outcome, at) => ({
    ...outcome,
    warnings: outcome.warnings.concat(cells[at].remark ?? []),
  }));
}

/** The options that all the cells' tables were read with. */
export function readWith(cells: Cell[]): object {
  return inCommon(cells.map(({ table }) => table?.given ?? {}));
}
