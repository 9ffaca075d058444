// From lists of values to a plan with a run for each set and combination.
import { count } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import { errorWithin, inputError, type Message, toText } from "../core/messages.ts";
import { type Plan, type PlannedRun, toInput } from "../jobs/plan.ts";
import { omit, pick } from "../options/sets.ts";
import { METHOD, option, PREPARATION } from "../options/table.ts";
import type { Table } from "../prepare/table.ts";
import type { FeatureOptions } from "../read/options.ts";
import { isAngular } from "../run/clusterer.ts";
import { checkFits } from "../run/cost.ts";
import { type ClusterOptions, checkClusterOptions } from "../run/options.ts";
import { workloadOf } from "../run/workload.ts";
import type { Value } from "./result.ts";
import { checkNames, type Source } from "./sets.ts";

/** Per option, its values; and one value of each. */
export type Lists = Record<string, readonly Value[]>;
export type Combination = Record<string, Value>;

/** One run, with what it was planned from. */
export interface Cell {
  set: string;
  combination: Combination;
  table: Table;
  task: PlannedRun;
}

/** What all runs share. `prepareAs` names the method whose defaults prepare the tables of a method. */
interface Shared {
  columns: FeatureOptions;
  prepareAs?(method: "auto" | "paper"): "auto" | "paper";
  /** Throws if a table will not do. */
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

/** Checks every run before any is made. The cells go by set, and then by combination. */
export async function planGrid(
  sources: Source[],
  combinations: Combination[],
  { columns, prepareAs = (method) => method, check }: Shared,
): Promise<Omit<Plan, "settings"> & { cells: Cell[] }> {
  checkNames(sources);
  const asked = combinations.map((each) => checkClusterOptions(pick(each as ClusterOptions, METHOD)));
  const inputs: Plan["inputs"] = [];
  const cells: Cell[] = [];
  const planSet = async ({ name, prepare }: Source): Promise<void> => {
    const prepared = new Map<string, { table: Table; input: number }>();
    for (const [at, combination] of combinations.entries()) {
      const settings = asked[at];
      const steps = {
        ...pick(combination as FeatureOptions, PREPARATION),
        method: prepareAs(settings.method),
      };
      let found = prepared.get(JSON.stringify(steps));
      if (!found) {
        const table = await prepare({ ...columns, ...steps });
        found = { table, input: inputs.push(toInput(table)) - 1 };
        check?.(table);
        prepared.set(JSON.stringify(steps), found);
      }
      const { table, input } = found;
      const rows = Number(combination.rows ?? table.rows);
      if (rows > table.rows)
        throw inputError(
          "bad-option",
        )`${option("rows", rows)} is more than the table's ${count(table.rows)} rows.`;
      checkFits(workloadOf({ rows, columns: table.columns }, settings), settings);
      const angular = settings.clusterer !== "kmeans" && isAngular(table) && { angular: true };
      const task = { input, rows, ...pick(settings, omit(METHOD, "fromLabels")), ...angular };
      cells.push({ set: name, combination, table, task });
    }
  };
  for (const source of sources) {
    await planSet(source).catch((error) => {
      throw source.name ? errorWithin(source.name, error) : error;
    });
  }
  return { inputs, tasks: cells.map(({ task }) => task), cells };
}
