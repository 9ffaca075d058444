import fc from "fast-check";
import { Random } from "../../src/core/random.ts";

export function toPartitions(partitions) {
  return { data: Uint8Array.from(partitions.flat()), rows: partitions[0].length, count: partitions.length };
}

/** Partitions that follow a few hidden groups, with `noise` the share of labels drawn anew. */
export function makePartitions({ seed, rows, count, labels, noise, unseen = 0 }) {
  const random = new Random(seed, "test partitions");
  const groups = Array.from({ length: rows }, () => random.integer(0, 5));
  return Array.from({ length: count }, () => {
    const labelOf = Array.from({ length: 6 }, () => random.integer(0, labels - 1));
    return groups.map((group) => {
      if (random.uniform() < unseen) return 255;
      return random.uniform() < noise ? random.integer(0, labels - 1) : labelOf[group];
    });
  });
}

/** Such partitions in every mix of sizes, from all rows equal to all different, full of ties. */
export function anyPartitions({ maxRows = 80, maxCount = 40, minCount = 1, unseen = 0 } = {}) {
  return fc
    .record({
      seed: fc.nat(),
      rows: fc.integer({ min: 2, max: maxRows }),
      count: fc.integer({ min: minCount, max: maxCount }),
      labels: fc.constantFrom(1, 2, 3, 7, 20, 40, 255),
      noise: fc.constantFrom(0, 0.01, 0.2, 1),
    })
    .map((shape) => makePartitions({ ...shape, unseen }));
}

/** Four Gaussian blobs of unit variance, with centres up to `spread` from the origin on each axis. */
export function makeBlobs({ seed, rows, columns, spread = 3 }) {
  const random = new Random(seed, "test blobs");
  const centres = Array.from({ length: 4 * columns }, () => (2 * random.uniform() - 1) * spread);
  const data = Float64Array.from(
    { length: rows * columns },
    (_, at) => centres[at % (4 * columns)] + random.normal(),
  );
  return { data, rows, columns };
}
