// Fisher's test of a cross-table, as Freeman and Halton extended it: the chance, among the tables with its margins, of
// one that is no more likely.
import { Random } from "../core/random.ts";
import { sum } from "../linalg/statistics.ts";

/** The exact test goes through every table, where a bound on their number is below this. */
const MOST_TABLES = 1e6;
/** Tables this close in probability are equally likely, as in R. */
const TIE = 1e-7;
/** Drawing a cell's count takes about as long as placing so many items. */
const ITEMS_PER_CELL = 15;
/** A simulation places about this many items, which takes a second or so, but draws at least `LEAST_DRAWS` tables. */
const MOST_ITEMS = 1e8;
const LEAST_DRAWS = 199;

/** Up to `draws` random tables are drawn, until `hits` of them are no more likely than the one seen. */
export interface Simulation {
  seed: number;
  draws: number;
  hits: number;
  /** Whether that holds however large the table is. Otherwise both fall in proportion. */
  thorough?: boolean;
}

/** A cross-table with no empty row or column, and their totals. */
export interface CrossTable {
  cells: number[][];
  rows: number[];
  columns: number[];
}

let logFactorials = new Float64Array(2);

function growFactorials(most: number): void {
  if (most < logFactorials.length) return;
  logFactorials = new Float64Array(most + 1);
  for (let at = 2; at <= most; at++) logFactorials[at] = logFactorials[at - 1] + Math.log(at);
}

function logsOf(counts: ArrayLike<number>): number {
  let logs = 0;
  for (let at = 0; at < counts.length; at++) logs += logFactorials[counts[at]];
  return logs;
}

function logChoose(all: number, some: number): number {
  return logFactorials[all] - logFactorials[some] - logFactorials[all - some];
}

/** The logarithm of a bound on the number of tables: each row but the largest may be shared out in any way. */
function logTables(rows: number[], columns: number[]): number {
  const free = rows.toSorted((a, b) => a - b).slice(0, -1);
  return sum(free.map((size) => logChoose(size + columns.length - 1, size)));
}

/** A table's chance is e to the power of `base` less its cells' log factorials, which for the one seen are `observed`. */
function enumerate({ rows, columns }: CrossTable, base: number, observed: number): number {
  const left = [...columns];
  const chances = { all: 0, extreme: 0 };
  const fill = (row: number, column: number, rest: number, logs: number): void => {
    if (row === rows.length - 1) {
      const own = logs + logsOf(left);
      chances.all += Math.exp(base - own);
      if (own >= observed - TIE) chances.extreme += Math.exp(base - own);
    } else if (column === columns.length) fill(row + 1, 0, rows[row + 1], logs);
    else {
      const most = Math.min(rest, left[column]);
      for (let count = Math.max(0, rest - sum(left.slice(column + 1))); count <= most; count++) {
        left[column] -= count;
        fill(row, column + 1, rest - count, logs + logFactorials[count]);
        left[column] += count;
      }
    }
  };
  fill(0, 0, rows[0], 0);
  return Math.min(1, chances.extreme / chances.all);
}

/** How many of `marked` items are among `drawn` of `all`. The search for a uniform `place` goes outward from the mode. */
function hypergeometric(all: number, marked: number, drawn: number, place: number): number {
  const spare = all - marked - drawn;
  const mode = Math.floor(((drawn + 1) * (marked + 1)) / (all + 2));
  let above = Math.exp(
    logChoose(marked, mode) + logChoose(all - marked, drawn - mode) - logChoose(all, drawn),
  );
  let below = above;
  let left = place - above;
  for (let high = mode, low = mode; left > 0 && above + below > 0; high++, low--) {
    above *= ((marked - high) * (drawn - high)) / ((high + 1) * (Math.abs(spare + high) + 1));
    left -= above;
    if (left <= 0) return high + 1;
    below *= (low * (spare + low)) / ((marked - low + 1) * (drawn - low + 1));
    left -= below;
    if (left <= 0) return low - 1;
  }
  return mode;
}

/** Draws a table with the margins, and gives its cells' log factorials. The last row is what the others leave. */
type Draw = () => number;

/** Cell by cell (Patefield, 1981). */
function byCells(rows: number[], columns: Int32Array, random: Random): Draw {
  const [left, size] = [columns.slice(), sum(rows)];
  return () => {
    left.set(columns);
    let logs = 0;
    for (let row = 0, total = size; row < rows.length - 1; total -= rows[row++]) {
      for (let column = 0, rest = rows[row], all = total; rest > 0; column++) {
        const marked = left[column];
        if (marked === 0) continue;
        const count = hypergeometric(all, marked, rest, random.uniform());
        logs += logFactorials[count];
        left[column] -= count;
        rest -= count;
        all -= marked;
      }
    }
    return logs + logsOf(left);
  };
}

/** Item by item, which is quicker where the cells hold few. */
function byItems(rows: number[], columns: Int32Array, random: Random): Draw {
  const items = Int32Array.from([...columns].flatMap((size, column) => new Array(size).fill(column)));
  const [left, counts] = [columns.slice(), columns.map(() => 0)];
  return () => {
    left.set(columns);
    let logs = 0;
    for (let row = 0, at = 0; row < rows.length - 1; row++) {
      for (const end = at + rows[row]; at < end; at++) {
        const other = at + ((random.uniform() * (items.length - at)) | 0);
        const column = items[other];
        items[other] = items[at];
        items[at] = column;
        counts[column]++;
      }
      for (let column = 0; column < counts.length; column++) {
        logs += logFactorials[counts[column]];
        left[column] -= counts[column];
        counts[column] = 0;
      }
    }
    return logs + logsOf(left);
  };
}

/** Besag and Clifford's (1991) sequential p-value, which needs few draws where it is large. */
function simulate(table: CrossTable, observed: number, asked: Simulation): number {
  const rows = table.rows.toSorted((a, b) => a - b);
  const columns = Int32Array.from(table.columns).sort().reverse();
  const [items, cells] = [sum(rows.slice(0, -1)), (rows.length - 1) * (columns.length - 1)];
  const isThin = items < ITEMS_PER_CELL * cells;
  const afforded = Math.max(LEAST_DRAWS, Math.floor(MOST_ITEMS / Math.min(items, ITEMS_PER_CELL * cells)));
  const draws = asked.thorough ? asked.draws : Math.min(asked.draws, afforded);
  const hits = Math.ceil((asked.hits * draws) / asked.draws);
  const draw = (isThin ? byItems : byCells)(rows, columns, new Random(asked.seed, "cross-table"));
  let found = 0;
  for (let drawn = 1; drawn <= draws; drawn++)
    if (draw() >= observed - TIE && ++found === hits) return hits / drawn;
  return (found + 1) / (draws + 1);
}

export function testFisher(
  table: CrossTable,
  simulation: Simulation,
): { test: "fisher" | "monte-carlo"; p: number } {
  const { cells, rows, columns } = table;
  const total = sum(rows);
  growFactorials(2 * total);
  const [base, observed] = [logsOf(rows) + logsOf(columns) - logFactorials[total], logsOf(cells.flat())];
  const [freeRows, freeColumns] = [rows, columns].map((margins) =>
    margins.toSorted((a, b) => a - b).slice(0, -1),
  );
  const choices = sum(
    freeRows.flatMap((row) => freeColumns.map((column) => Math.log(1 + Math.min(row, column)))),
  );
  if (choices < Math.log(MOST_TABLES)) return { test: "fisher", p: enumerate(table, base, observed) };
  // p is at most this table's chance times the number of tables. Below what the draws can show, none is needed.
  const least = 1 / (simulation.draws + 1);
  const bound = Math.exp(
    base - observed + Math.min(choices, logTables(rows, columns), logTables(columns, rows)),
  );
  return { test: "monte-carlo", p: bound < least ? least : simulate(table, observed, simulation) };
}
