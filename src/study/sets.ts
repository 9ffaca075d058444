// The tables of a sweep or a study.
import { finishAlone } from "../backend/finish.ts";
import { type InputError, inputError } from "../core/messages.ts";
import type { PlannedInput } from "../jobs/plan.ts";
import type { Rows, Table } from "../prepare/table.ts";
import { toTable } from "../prepare/to-table.ts";
import type { FeatureOptions } from "../read/options.ts";

/** A table with a name. */
export interface LabelledSet {
  name: string;
  rows: Rows;
  /** A class per row, or their column. A table read with `truth`, and a generated set, bring their own. */
  truth?: FeatureOptions["truth"];
}

/** A set that can be prepared in several ways. */
export interface Source {
  name: string;
  prepare(options: Asked): Promise<Table>;
  /** A digest of its file, and of all that shapes its table by these options. Rows in memory have none. */
  originOf?(options: Asked): Promise<string | undefined>;
}

export type Asked = FeatureOptions & { method: "auto" | "paper" };

/** A set, prepared in one way. It has a table and an input, or else the cause of having none. */
export interface Prepared {
  set: string;
  asked: Asked;
  /** Those of the runs that use it. */
  methods: Set<string>;
  origin?: string;
  table?: Table;
  input?: PlannedInput;
  refusal?: InputError;
}

/** Rows may be records too, but those hold no table. */
export function areSets(value: unknown): value is readonly LabelledSet[] {
  const isTable = (rows: unknown): boolean => typeof (Array.isArray(rows) ? rows[0] : rows) === "object";
  return (
    Array.isArray(value) &&
    value.length > 0 &&
    value.every((set) => typeof set?.name === "string" && set.rows && isTable(set.rows))
  );
}

export function sourceOf({ name, rows, truth }: LabelledSet): Source {
  return {
    name,
    prepare: async (options) => finishAlone(toTable(rows, { ...options, truth: truth ?? options.truth })),
  };
}

export function checkNames(sources: Source[]): void {
  const twice = sources.find(({ name }, at) => sources.findIndex((other) => other.name === name) < at);
  if (twice)
    throw inputError("bad-argument")`Two sets are called ${JSON.stringify(twice.name)}. Rename one of them.`;
}
