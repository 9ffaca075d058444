// The genes that describe the clusters of an embedding, or of the highly variable genes alone. They shape no cluster, so
// they take none of the steps but normalising, where they are counts.
import { count } from "../core/format.ts";
import { note } from "../core/messages.ts";
import { byColumns, inBands, onThisThread, pickBand, type SparseRows } from "../linalg/sparse.ts";
import type { Frame } from "../read/frame.ts";
import { NameIndex } from "../read/names.ts";
import { asideNames } from "../read/options.ts";
import type { Sparse } from "../read/sparse.ts";
import { pickGeneRows } from "./sparse/features.ts";
import { byRows, isPlain, scalingOf, spreadsOf } from "./sparse/spreads.ts";
import type { Measured, Table } from "./table.ts";

/** So many genes may be markers, the highly variable ones first; fewer where they would fill more `cells`. */
const MOST = { genes: 3000, cells: 50_000_000 };
const AUTO = { method: "auto" } as const;

function asSparse({ rows, columns, indexed }: Frame): Sparse {
  const genes = columns.slice(indexed ? 1 : 0).filter(({ role }) => !role);
  const starts = new Uint32Array(rows + 1);
  for (const { numbers } of genes)
    for (let row = 0; row < rows; row++) starts[row + 1] += +(numbers[row] !== 0);
  for (let row = 1; row <= rows; row++) starts[row] += starts[row - 1];
  const [columnOf, values, next] = [
    new Uint32Array(starts[rows]),
    new Float64Array(starts[rows]),
    starts.slice(),
  ];
  for (const [column, { numbers }] of genes.entries()) {
    for (let row = 0; row < rows; row++) {
      if (numbers[row] === 0) continue;
      columnOf[next[row]] = column;
      values[next[row]++] = numbers[row];
    }
  }
  return { starts, columnOf, values, names: genes.map(({ name }) => name) };
}

/** Values that are negative or missing cannot stay sparse. */
function inFull(
  { starts, columnOf, values }: SparseRows,
  featureOf: Int32Array,
  columns: number,
): Float64Array {
  const data = new Float64Array((starts.length - 1) * columns);
  for (let row = 0; row + 1 < starts.length; row++) {
    for (let at = starts[row]; at < starts[row + 1]; at++)
      if (featureOf[columnOf[at]] >= 0)
        data[row * columns + featureOf[columnOf[at]]] += Number.isFinite(values[at])
          ? values[at]
          : Number.NaN;
  }
  return data;
}

/** The table with the genes of `frame`, which has the same input rows, but for those that its options set aside. */
export function withGenes(table: Table, frame: Frame, mayNormalise = true): Table {
  const { rows, symbols, variable } = frame;
  const sparse = frame.sparse ?? asSparse(frame);
  const [{ names }, matrix] = [sparse, byRows(sparse, rows)];
  const spreads = spreadsOf(matrix, AUTO);
  const aside = new NameIndex(asideNames(table.recipe.settings));
  const isCounted = Uint8Array.from(names, (name) => +(aside.indexOf(name) < 0));
  const most = isPlain(matrix) ? MOST.genes : Math.min(MOST.genes, MOST.cells / rows);
  const chosen = [...names.keys()]
    .filter((at) => isCounted[at] && spreads[at] > 0)
    .sort(
      (a, b) =>
        Number(variable?.has(names[b]) ?? 0) - Number(variable?.has(names[a]) ?? 0) ||
        spreads[b] - spreads[a],
    )
    .slice(0, most)
    .sort((a, b) => a - b);
  if (chosen.length === 0) return table;

  const featureOf = new Int32Array(names.length).fill(-1);
  for (const [feature, at] of chosen.entries()) featureOf[at] = feature;
  const [columns, total] = [
    chosen.length,
    mayNormalise && isPlain(matrix) ? scalingOf(matrix, AUTO).total : 0,
  ];
  const features = chosen.map((at) => symbols?.get(names[at]) ?? names[at]);
  const genes: Measured = {
    data: new Float64Array(0),
    rows,
    columns,
    features,
    unreduced: null,
    originals: null,
  };
  if (isPlain(matrix)) {
    const factors = new Float64Array(rows);
    const bands = onThisThread(
      (band, picking) => {
        const [picked, own] = pickBand(band, picking, columns);
        factors.set(own, band.first);
        return byColumns(picked, band.first);
      },
      inBands(matrix, { total, featureOf, isCounted }),
    );
    genes.sparse = { bands, ...(total > 0 && { factors }) };
  } else genes.data = inFull(matrix, featureOf, columns);
  const said = note`The markers are among ${count(columns, "gene")}${total > 0 ? ", with each row scaled to the median total" : ""}.`;
  return {
    ...table,
    genes: { ...(table.kept ? pickGeneRows(genes, table.kept) : genes), normalised: total > 0 },
    messages: [...table.messages, said],
  };
}
