// Tables of the kinds that people bring, each with three groups that take turns row by row.
import { draws, times } from "../../bench/quality/draws.mjs";

export const truthOf = (rows) => rows.map((_, row) => row % 3);

/** Per row, unit noise around its group's centre, which lies `gap` along every third column. */
export function blobs(name, count, columns, gap) {
  const random = draws(name);
  return times(count, (row) => times(columns, (at) => random.normal() + (at % 3 === row % 3 ? gap : 0)));
}

/** Each column is in a unit ten times the last, and two more in the largest hold only noise. */
export function mixedUnits(name = "units") {
  const random = draws(`${name} noise`);
  const noise = () => 1e4 * (20 + random.normal());
  return blobs(name, 180, 3, 8).map((row) => [
    ...row.map((value, at) => (20 + value) * 10 ** at),
    noise(),
    noise(),
  ]);
}

export const skewed = () =>
  blobs("skewed", 180, 6, 6).map((row) => row.map((value, at) => 3 ** at * Math.exp(0.8 * value)));

/** The groups differ in a tenth of 300 genes, and the rows in their level, by far more. */
function expression(name, draw) {
  const random = draws(name);
  const levels = times(300, () => Math.exp(1.5 * random.normal()));
  return times(120, (row) => {
    const depth = Math.exp(0.8 * random.normal());
    return levels.map((level, gene) => draw(random, depth * level * (gene % 30 === row % 3 ? 8 : 1)));
  });
}

export const counts = () =>
  expression("counts", (random, mean) =>
    Math.max(0, Math.round(2 * mean + Math.sqrt(2 * mean) * random.normal())),
  );

export const intensities = () =>
  expression("intensities", (random, mean) => 100 * mean * Math.exp(0.3 * random.normal()));

/** Documents of very different lengths, each with a few of its topic's words and of the common ones. */
export function sparse() {
  const random = draws("sparse");
  return times(150, (row) => {
    const length = random.pick([0.1, 1, 5]);
    return times(300, (word) => length * (random.uniform() < (word % 6 === row % 3 ? 0.4 : 0.03)));
  });
}
