// A large table as real ones come: families of groups, with sizes that fall off as 1 / rank, and each group stretched
// along axes of its own.
import { uniformSource } from "./blobs.mjs";

/**
 * Yields `{ values, family, group }` per row. Within a family, centres lie about `gap` standard deviations apart, and
 * families lie three times as far. A share `noise` of the rows is background: spread thinly over all the groups, with
 * null for its family and group.
 */
export function* atlas(rows, columns, families = 8, groups = 60, gap = 10, seed = 1, noise = 0) {
  const uniform = uniformSource(seed);
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const vector = (draw) => Array.from({ length: columns }, (_, axis) => draw(axis));
  const arrow = (length) => {
    const drawn = vector(normal);
    const scale = length / Math.hypot(...drawn);
    return drawn.map((value) => value * scale);
  };
  const homes = Array.from({ length: families }, () => arrow((3 * gap) / Math.SQRT2));
  let total = 0;
  const kinds = Array.from({ length: groups }, (_, group) => {
    const family = group % families;
    const centre = arrow(gap / Math.SQRT2).map((offset, axis) => homes[family][axis] + offset);
    total += 1 / (group + 1);
    return { family, group, upTo: total, centre, axes: [arrow(2), arrow(1.5)] };
  });
  const wide = (2.5 * gap) / Math.sqrt(columns);
  for (let row = 0; row < rows; row++) {
    const drawn = uniform() * total;
    const { family, group, centre, axes } = kinds.find(({ upTo }) => drawn <= upTo);
    const [a, b] = [normal(), normal()];
    yield noise > 0 && uniform() < noise
      ? { values: vector(() => wide * normal()), family: null, group: null }
      : {
          values: vector((axis) => centre[axis] + a * axes[0][axis] + b * axes[1][axis] + normal()),
          family,
          group,
        };
  }
}
