import { count } from "../core/format.ts";
import { inputError } from "../core/messages.ts";
import { Random } from "../core/random.ts";
import type { Options } from "../options/sets.ts";
import { checkOptions, withDefaults } from "../options/sets.ts";
import { GENERATE, option } from "../options/table.ts";
import { SET_NAMES, type SetName } from "./names.ts";
import { blobs, cloud, PAPER_SHAPES, type Shape, upTo } from "./shapes.ts";

export interface GenerateOptions extends Options<typeof GENERATE> {}

/** An artificial set. `cluster`, `study` and `sweep` take it as their rows. */
export interface GeneratedSet {
  /** `rows × columns` values, row by row. */
  data: Float64Array;
  rows: number;
  columns: number;
  /** Per column, its name. */
  features: string[];
  /** Per row, its class, from 1. */
  truth: number[];
}

const MAX_VALUES = 200_000_000;

function shapeOf(name: SetName, options: GenerateOptions, random: Random): Shape {
  const { columns, clusters, spread } = withDefaults(options, GENERATE);
  if (name === "blobs") return blobs(random, columns, clusters, spread);
  const isCloud = name === "uniform" || name === "gaussian";
  for (const idle of ["columns", "clusters", "spread"] as const) {
    if (options[idle] === undefined || (isCloud && idle === "columns")) continue;
    throw inputError("conflicting-options")`${option(idle)} does not apply to ${name}. Leave it out, or
      generate blobs.`;
  }
  return isCloud ? cloud(name, columns) : PAPER_SHAPES[name];
}

/**
 * Draws an artificial set. Values have six decimals, so that its CSV holds the very same numbers.
 *
 * @example
 * const { data, truth } = generate("halfrings", { rows: 500 });
 */
export function generate(name: SetName, options: GenerateOptions = {}): GeneratedSet {
  if (!SET_NAMES.includes(name)) {
    throw inputError("bad-argument")`There is no set called ${JSON.stringify(name)}. Choose
      ${SET_NAMES.join(", ")}.`;
  }
  const checked = checkOptions(options, GENERATE);
  const random = new Random(checked.seed ?? 0, `generate ${name}`);
  const shape = shapeOf(name, checked, random);
  const rows = checked.rows ?? shape.rows;
  const first = shape.point(random, shape.classes[0], 0, rows);
  const columns = first.length;
  if (rows * columns > MAX_VALUES) {
    throw inputError("past-limit")`A set holds at most ${count(MAX_VALUES)} values. Lower ${option("rows")}
      or ${option("columns")}.`;
  }
  const data = new Float64Array(rows * columns);
  const truth: number[] = [];
  for (let row = 0, at = 0; row < rows; row++) {
    const label = shape.classes[row % shape.classes.length];
    // Adding 0 turns −0, which a CSV cannot hold, into 0.
    for (const value of row ? shape.point(random, label, row, rows) : first)
      data[at++] = Math.round(value * 1e6) / 1e6 + 0;
    truth.push(label + 1);
  }
  return { data, rows, columns, features: upTo(columns).map((column) => `x${column + 1}`), truth };
}
