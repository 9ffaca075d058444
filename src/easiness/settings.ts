import type { Matrix } from "../core/matrix.ts";
import { inputError } from "../core/messages.ts";
import type { Settings } from "../options/sets.ts";
import { checkOptions, withDefaults } from "../options/sets.ts";
import { EASINESS, option, VALIDATE } from "../options/table.ts";

const MOST_LEVELS = 100;
/** By default, rows are moved until each noise level has seen about this many, or this often. */
const DEFAULT_MOVES = 10_000;
const DEFAULT_MOST_REPEATS = 100;
/** The default grid, in hundredths of the diameter. */
const GRID = [0, 5, 10, 15, 20, 25, 30];
/** The default grid ends within this many times the rows' median distance from their centre. */
const GRID_RADII = 3;

export type EasinessSettings = Settings<typeof EASINESS>;

/** Checks the options, and puts the noise levels in order. */
export function checkEasinessOptions(options: unknown): EasinessSettings {
  const settings = withDefaults(checkOptions(options, VALIDATE), EASINESS);
  if (!settings.epsilon) return settings;
  // Adding 0 turns −0 into 0.
  const epsilon = [...new Set(settings.epsilon.map((share) => share + 0))].sort((a, b) => a - b);
  if (epsilon.length > MOST_LEVELS) {
    throw inputError("past-limit")`${option("epsilon")} takes at most ${MOST_LEVELS} noise levels, not
      ${epsilon.length}.`;
  }
  return { ...settings, epsilon };
}

export function defaultRepeats(rows: number): number {
  return Math.min(DEFAULT_MOST_REPEATS, Math.ceil(DEFAULT_MOVES / rows));
}

/** The median distance from the centre, among the rows that are not on it. The matrix is conditioned. */
function medianRadius({ data, rows, columns }: Matrix): number {
  const squares = new Float64Array(rows);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++) squares[row] += data[at] * data[at];
  }
  const offCentre = squares.filter((square) => square > 0).sort();
  return Math.sqrt(offCentre[offCentre.length >> 1]);
}

/**
 * 0, 0.05, …, 0.3. Where a few far rows stretch the diameter, such noise would drown all the others at the
 * first step, so the grid is divided by 2, 5, 10, 20, … until it suits them; `stretched` says so.
 */
export function defaultEpsilon(matrix: Matrix, diameter: number): { epsilon: number[]; stretched: boolean } {
  const most = (GRID_RADII * medianRadius(matrix)) / diameter;
  for (let shrink = 0; ; shrink++) {
    const epsilon = GRID.map((point) =>
      Number(`${point * [10, 5, 2][shrink % 3]}e-${3 + Math.floor(shrink / 3)}`),
    );
    if (epsilon[GRID.length - 1] <= most) return { epsilon, stretched: shrink > 0 };
  }
}
