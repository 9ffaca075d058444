import { count, quote } from "../core/format.ts";
import type { Message } from "../core/messages.ts";
import { inputError, warning } from "../core/messages.ts";
import { encodeLabels, type Label } from "../core/partition.ts";
import { option } from "../options/table.ts";
import type { Rows, Table } from "../prepare/table.ts";
import { prepare, toSource } from "../prepare/to-table.ts";
import { excludedColumn, NameIndex } from "../read/names.ts";
import { type ClassCodes, FOLDS } from "./problem.ts";
import type { ValidateOptions } from "./result.ts";

const MOST_CLUSTERINGS = 100;
const MOST_CLUSTERS = 10_000;

/** A clustering to judge: a label per row of the table, not of its input. */
export interface NamedLabels {
  name: string;
  labels: ArrayLike<Label>;
}

function isNames(clusters: unknown): clusters is string[] {
  return Array.isArray(clusters) && clusters.every((name) => typeof name === "string");
}

/** The table of a call. A column that `clusters` names is never a feature, even if it was read as one. */
export function tableFor(rows: Rows, options: ValidateOptions): Table {
  const source = toSource(rows, options);
  const { columns } = source.frame;
  const { exclude = [], holdOut } = { ...source.options, ...options };
  const [own, hidden] = [columns.map(({ name }) => name), exclude].map((names) => new NameIndex(names));
  const taken = isNames(options.clusters)
    ? options.clusters.filter((name) => own.indexOf(name) >= 0 && hidden.indexOf(name) < 0)
    : [];
  return prepare({ ...source, options: { ...source.options, holdOut: holdOut ?? taken } }, options);
}

function fromColumn({ others, recipe }: Table, name: string): NamedLabels {
  const names = others.map((column) => column.name);
  const column = others[new NameIndex(names).indexOf(name)];
  if (column) return { name: column.name, labels: column.values };
  if (new NameIndex(recipe.settings.exclude ?? []).indexOf(name) >= 0)
    throw excludedColumn(name, option("clusters"));
  const hint = new NameIndex([...names, ...recipe.inputs]).suggest(name);
  throw inputError("unknown-column")`There is no column of labels called ${quote(name)}
    (${option("clusters")}). ${hint}`;
}

function isLabel(value: unknown): boolean {
  return value === null || !["object", "function", "symbol"].includes(typeof value);
}

function fromLabels(table: Table, name: string, given: unknown): NamedLabels {
  const labels = given as ArrayLike<Label> | null;
  if (
    typeof labels !== "object" ||
    typeof labels?.length !== "number" ||
    !Array.from(labels).every(isLabel)
  ) {
    throw inputError("bad-argument")`The clustering ${quote(name)} must be a list of numbers or text, one
      label per row.`;
  }
  if (labels.length !== table.inputRows) {
    throw inputError("bad-argument")`The clustering ${quote(name)} has ${count(labels.length, "label")} for
      ${count(table.inputRows, "row")}. Give one per row, with null where a row has none.`;
  }
  return { name, labels: table.kept ? Array.from(table.kept, (row) => labels[row]) : labels };
}

/** The clusterings that the option `clusters` means. */
export function resolveClusterings(table: Table, clusters: unknown): NamedLabels[] {
  const named = isNames(clusters);
  const listed = !!clusters && typeof clusters === "object" && !(Symbol.iterator in clusters);
  const entries = named || listed ? Object.entries(clusters as object) : [];
  if (entries.length === 0) {
    throw inputError("bad-argument")`clusters must name the clusterings: { A: labels, B: labels }, or ["A",
      "B"] for columns of a table.`;
  }
  if (entries.length > MOST_CLUSTERINGS) {
    throw inputError("past-limit")`At most ${MOST_CLUSTERINGS} clusterings are judged at once, not
      ${count(entries.length)}.`;
  }
  const found = entries.map(([name, value]) =>
    named ? fromColumn(table, value) : fromLabels(table, name, value),
  );
  const twice = found.find(({ name }, at) => found.findIndex((other) => other.name === name) < at);
  if (twice)
    throw inputError("bad-option")`${option("clusters")} names ${quote(twice.name)} twice. Name each column
      once.`;
  return found;
}

/** Numbers a clustering's clusters by first appearance, so that their names shape nothing. */
export function encodeClustering({ name, labels }: NamedLabels): Int32Array {
  const { codes, values } = encodeLabels(labels);
  const labelled = codes.reduce((sum, code) => sum + (code < 0 ? 0 : 1), 0);
  if (labelled < 2) {
    throw inputError("bad-column")`The clustering ${quote(name)} labels ${count(labelled, "row")}. At least
      2 need a label.`;
  }
  if (values.length > MOST_CLUSTERS) {
    throw inputError("past-limit")`The clustering ${quote(name)} has ${count(values.length)} clusters, and
      the most is ${count(MOST_CLUSTERS)}. Check that it holds labels, not names or measurements.`;
  }
  return codes;
}

/** What a reader of the figures should know about the clusterings themselves. */
export function warnAbout(names: readonly string[], clusterings: readonly ClassCodes[]): Message[] {
  const messages: Message[] = [];
  for (const [at, { codes, sizes, rows }] of clusterings.entries()) {
    const name = quote(names[at]);
    const small = sizes.filter((size) => size < FOLDS).length;
    if (rows < codes.length) {
      messages.push(warning("doubtful-easiness")`${name} has no label for
        ${count(codes.length - rows, "row")} of ${count(codes.length)}. Its figures leave them out, which
        flatters it if they are the hard ones.`);
    }
    if (sizes.length === 1) {
      messages.push(warning("doubtful-easiness")`${name} has one cluster only: there is nothing to learn,
        so it scores 0 and has no exact measures.`);
    } else if (small > 0) {
      messages.push(warning("doubtful-easiness")`${name} has ${count(small, "cluster")} with fewer rows
        than the ${FOLDS} folds, so its cross-validation is
        rough.${sizes.includes(1) ? " A row alone in its cluster always counts as an error there." : ""}`);
    }
  }
  const ks = [...new Set(clusterings.map(({ sizes }) => sizes.length))]
    .filter((k) => k > 1)
    .sort((a, b) => a - b);
  if (ks.length > 1) {
    messages.push(warning("doubtful-easiness")`The clusterings differ in k, from ${ks[0]} to
      ${count(ks[ks.length - 1])}. Coarser ones tend to score higher, above all under
      ${option("classifier")} nearest: a win by a finer one says more than a win by a coarser one.`);
  }
  return messages;
}
