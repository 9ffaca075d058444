// Cohorts of some kinds of row, for a model to be fitted on one and to label another.
import { draws, times } from "../../bench/quality/draws.mjs";
import { cluster } from "../../src/index.ts";

export const FEW = { ensembles: 8, threads: 1 };
export const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;

/** Five kinds of row in so many `columns`. Gives cohorts of `{ rows, kinds }` with so many rows of each. */
export function kindsOf(name, columns, { gap = 8 + Math.sqrt(columns) / 2, counts = false } = {}) {
  const random = draws(name);
  const centres = times(5, () => random.direction(columns).map((value) => gap * value));
  const levels = times(columns, () => random.uniform(-2, 3));
  return (...sizes) => {
    const kinds = sizes.flatMap((size, kind) => times(size, () => kind));
    const rows = kinds.map((kind) => {
      const depth = random.uniform(0.5, 3);
      const values = centres[kind].map((centre, at) => levels[at] + centre + random.normal());
      const cells = counts ? values.map((value) => Math.floor(depth * 2 ** value)) : values;
      return Object.fromEntries(cells.map((value, at) => [`g${at}`, value]));
    });
    return { rows, kinds };
  };
}

/** A stored model of the first three kinds, and each one's cluster. */
export async function fitKinds(draw, options = {}) {
  const training = draw(70, 60, 50);
  const result = await cluster(training.rows, { ...FEW, ...options });
  const clusterOf = [0, 1, 2].map((kind) => result.labels[training.kinds.indexOf(kind)]);
  return { ...training, result, model: JSON.parse(JSON.stringify(result.model)), clusterOf };
}

export const mapCells = (rows, change) =>
  rows.map((row) =>
    Object.fromEntries(Object.entries(row).map(([name, value], at) => [name, change(value, at)])),
  );

export const withColumns = (rows, keeps) =>
  rows.map((row) => Object.fromEntries(Object.entries(row).filter(([name], at) => keeps(at, name))));

/** Each column shifted and rescaled. */
export function onAnotherPlatform(rows, name = "platform") {
  const random = draws(name);
  const changes = Object.keys(rows[0]).map(() => [2 ** random.uniform(-1, 1), 3 * random.normal()]);
  return mapCells(rows, (value, at) => (value === null ? null : value * changes[at][0] + changes[at][1]));
}

/** Of the known kinds, the share that has its cluster and is no outlier; of the others, the share of outliers. */
export function outcome({ labels, outliers }, kinds, clusterOf) {
  const rows = [...kinds.keys()];
  return {
    known: mean(
      rows
        .filter((row) => kinds[row] < 3)
        .map((row) => labels[row] === clusterOf[kinds[row]] && !outliers.includes(row)),
    ),
    unseen: mean(rows.filter((row) => kinds[row] >= 3).map((row) => outliers.includes(row))),
  };
}
