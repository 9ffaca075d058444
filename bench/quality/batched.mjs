// Generated tables in batches. Each is `{ rows, batches, truth }`.
import { draws, times } from "./draws.mjs";

/**
 * Groups whose centres lie about `gap` deviations apart. Each batch moves all rows by about `shift`, and each of its groups
 * by `own` more. `shareOf(batch, group)` is how common a group is there.
 */
export function batched(
  name,
  { rows, columns, groups, batches, gap = 12, shift = 12, own = 0, shareOf = () => 1 },
) {
  const random = draws(name);
  const vector = (length) => random.direction(columns).map((value) => value * length);
  const centres = [];
  while (centres.length < groups) {
    const centre = vector(gap / Math.SQRT2);
    if (centres.every((other) => Math.hypot(...other.map((value, at) => value - centre[at])) > 0.8 * gap))
      centres.push(centre);
  }
  const moves = times(batches, () => vector(shift / Math.SQRT2)).map((all) =>
    centres.map((centre) => vector(own / Math.SQRT2).map((value, at) => value + all[at] + centre[at])),
  );
  const table = { rows: [], batches: [], truth: [] };
  while (table.rows.length < rows) {
    const [batch, group] = [random.whole(0, batches - 1), random.whole(0, groups - 1)];
    if (random.uniform() > shareOf(batch, group)) continue;
    table.rows.push(moves[batch][group].map((value) => value + random.normal()));
    table.batches.push(`b${batch}`);
    table.truth.push(group);
  }
  return table;
}

export const withBatches = ({ rows, batches }) => rows.map((row, at) => ({ ...row, batch: batches[at] }));

const FAMILIES = {
  "every group in every batch": {},
  "unequal shares": { shareOf: (batch, group) => ((batch + group) % 3 === 0 ? 1 : 0.15) },
  "a group in one batch only": { shareOf: (batch, group) => +(group > 0 || batch === 1) },
  "a group of its own in each of two batches": {
    groups: 5,
    shareOf: (batch, group) => +(group > 1 || batch === group),
  },
  "a batch with one group": { shift: 6, shareOf: (batch, group) => +(batch > 0 || group === 0) },
  "a batch with one group of its own": {
    batches: 3,
    shift: 4,
    shareOf: (batch, group) => +((batch === 0) === (group === 0)),
  },
  "groups that respond each in their own way": { own: 5 },
  "batches that do not differ": { shift: 0 },
  "one population": { groups: 1 },
};

export function* batchedSets(part, each) {
  for (const [group, family] of Object.entries(FAMILIES)) {
    for (let at = 0; at < each; at++) {
      const name = `${group} ${at + 1}`;
      const { pick, whole } = draws(`${part} ${name} shape`);
      const shape = {
        rows: pick([600, 2000]),
        columns: pick([8, 20, 80]),
        groups: whole(3, 7),
        batches: pick([2, 3, 6]),
        shift: pick([6, 12, 30]),
      };
      const table = batched(`${part} ${name}`, { ...shape, ...family });
      yield { group, name, rows: withBatches(table), truth: table.truth };
    }
  }
}
