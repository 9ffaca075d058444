// What single-cell formats say of a matrix's columns: their types, their symbols, and which are highly variable.
import { count, listNames } from "../core/format.ts";
import { CodedError, note } from "../core/messages.ts";
import type { Frame } from "./frame.ts";
import { NameIndex } from "./names.ts";
import { namedColumns, type ReadOptions } from "./options.ts";
import { type Entries, uniqueNames, withRows } from "./sparse.ts";

const EXPRESSION = "Gene Expression";

/** The columns of an AnnData's `var` that are read. */
export const GENE_FIELDS = ["highly_variable", "feature_types", "feature_name"] as const;
export type GeneFields = Partial<Record<(typeof GENE_FIELDS)[number], ArrayLike<unknown>>>;

/** A matrix's values, dense or sparse. */
export type Values = Pick<Frame, "columns" | "sparse">;

/** Keeps the columns at `kept`, in place. */
function keepColumns({ rowOf, columnOf, values }: Entries, kept: number[], columns: number): Entries {
  const places = new Int32Array(columns).fill(-1);
  for (const [place, column] of kept.entries()) places[column] = place;
  let end = 0;
  for (let at = 0; at < values.length; at++) {
    if (places[columnOf[at]] < 0) continue;
    rowOf[end] = rowOf[at];
    values[end] = values[at];
    columnOf[end++] = places[columnOf[at]];
  }
  return {
    rowOf: rowOf.subarray(0, end),
    columnOf: columnOf.subarray(0, end),
    values: values.subarray(0, end),
  };
}

function namesOf({ columns, sparse }: Values): string[] {
  return sparse?.names ?? columns.map(({ name }) => name);
}

/** Antibodies, guides and peaks are counted on other scales, so they are left out where there are genes, unless they are `wanted`. */
export function genesAlone(
  values: Values,
  types: unknown[],
  wanted: readonly string[] = [],
): Values & Pick<Frame, "messages"> {
  const [names, { columns, sparse }] = [namesOf(values), values];
  if (!types.includes(EXPRESSION)) return { ...values, messages: [] };
  const index = new NameIndex(wanted);
  const isLeftOut = (at: number): boolean =>
    Boolean(types[at]) && types[at] !== EXPRESSION && index.indexOf(names[at]) < 0;
  const kept = [...names.keys()].filter((at) => !isLeftOut(at));
  if (kept.length === names.length) return { ...values, messages: [] };
  const others = [...new Set(types.filter((_, at) => isLeftOut(at)))].map(String);
  return {
    columns: sparse ? [] : kept.map((at) => columns[at]),
    sparse: sparse && {
      ...keepColumns(withRows(sparse), kept, names.length),
      names: kept.map((at) => names[at]),
    },
    messages: [
      note`Kept the genes, and left out ${count(names.length - kept.length, "feature")} of ${listNames(others)}.`,
    ],
  };
}

/** Per column that has a symbol other than its name, that symbol, told apart from all the others. */
export function symbolsOf(names: string[], given: ArrayLike<unknown> = []): Map<string, string> {
  const symbols = uniqueNames(names.map((name, at) => String(given[at] || name)));
  return new Map(names.flatMap((name, at) => (symbols[at] === name ? [] : [[name, symbols[at]]])));
}

/** The parts of a frame that a matrix gives, with what its `fields` say. Its columns' names are unique. */
export function readGenes(
  values: Values,
  { highly_variable: flags = [], feature_types: types = [], feature_name: given = [] }: GeneFields,
  options: ReadOptions,
): Values & Pick<Frame, "messages" | "symbols" | "variable"> {
  const names = namesOf(values);
  const wanted = [...namedColumns(options), ...(options.fitted?.inputs ?? [])];
  const genes = genesAlone(values, options.columns ? [] : Array.from(types), wanted);
  const flagged = new Set(names.filter((_, at) => /^(?:true|1)$/i.test(String(flags[at]))));
  const kept = namesOf(genes);
  const variable = new Set(kept.filter((name) => flagged.has(name)));
  const symbols = given.length > 0 ? symbolsOf(names, given) : undefined;
  return { ...genes, symbols, ...(variable.size > 0 && variable.size < kept.length && { variable }) };
}

/** The genes behind an embedding. They only describe its clusters, which do without them if they cannot be `read`. */
export function genesBehind(
  read: (options: ReadOptions) => Frame,
  { signal }: ReadOptions,
): Pick<Frame, "genes" | "messages"> {
  try {
    return { genes: read({ signal, survey: true }), messages: [] };
  } catch (error) {
    signal?.throwIfAborted();
    const cause = error instanceof CodedError ? error.phrase : "They are damaged.";
    return { messages: [note`The markers are of the embedding, as the genes could not be read. ${cause}`] };
  }
}
