// Families of generated sets with known clusters. A set is `{ rows, truth }`; an outlier's truth is null.
import { addMultiples, draws, times } from "./draws.mjs";

/** `count` random centres, the closest two of them `gap` apart and no other pair far closer than usual. */
function centres(random, count, columns, gap) {
  const closest = (points) =>
    Math.min(
      ...points.flatMap((a, at) => points.slice(0, at).map((b) => Math.hypot(...a.map((x, j) => x - b[j])))),
    );
  const tries = times(columns < 5 ? 30 : 2, () =>
    times(count, () => times(columns, () => random.uniform(-1, 1))),
  );
  const best = tries.reduce((a, b) => (closest(b) > closest(a) ? b : a));
  const factor = gap / closest(best);
  return best.map((point) => point.map((value) => value * factor));
}

/** Shuffled rows: `sizes[c]` of them from `makers[c]`. */
function mix(random, sizes, makers) {
  const all = sizes.flatMap((size, c) => times(size, () => ({ row: makers[c](), c, key: random.uniform() })));
  all.sort((a, b) => a.key - b.key);
  return { rows: all.map(({ row }) => row), truth: all.map(({ c }) => c) };
}

/** About 200 to 800 rows in `count` clusters, whose sizes differ by a factor of up to `spread`. */
function sizes(random, count, spread) {
  const weights = times(count, () => spread ** random.uniform());
  const factor = random.whole(200, 800) / weights.reduce((a, b) => a + b);
  return weights.map((weight) => Math.max(12, Math.round(weight * factor)));
}

function ball(random, centre, width = 1) {
  return () => centre.map((value) => value + width * random.normal());
}

function balls(random, count, columns, gap, spread) {
  const makers = centres(random, count, columns, gap).map((centre) => ball(random, centre));
  return mix(random, sizes(random, count, spread), makers);
}

const FAMILIES = {
  round: (r) => balls(r, r.whole(2, 14), r.pick([2, 4, 8, 20, 60]), r.uniform(5, 9), 1.3),
  overlapping: (r) => balls(r, r.whole(2, 7), r.pick([2, 3, 5, 10, 30]), r.uniform(3.2, 4.5), 1.5),
  unequal(r) {
    const count = r.whole(2, 7);
    const places = centres(r, count, r.pick([2, 3, 6, 20]), r.uniform(6, 10));
    const makers = places.map((centre) => ball(r, centre, r.uniform(0.4, 1.5)));
    return mix(r, sizes(r, count, 12), makers);
  },
  elongated(r) {
    const [count, columns] = [r.whole(2, 6), r.pick([2, 3, 5, 12])];
    const makers = centres(r, count, columns, r.uniform(8, 13)).map((centre) => {
      const [axis, length] = [r.direction(columns), r.uniform(2, 5)];
      return () => addMultiples(ball(r, centre)(), [length * r.normal()], [axis]);
    });
    return mix(r, sizes(r, count, 3), makers);
  },
  curved(r) {
    const width = r.uniform(0.04, 0.1);
    const arc = (x, y, radius, from, to) => () => {
      const angle = Math.PI * r.uniform(from, to);
      return ball(r, [x + radius * Math.cos(angle), y + radius * Math.sin(angle)], width)();
    };
    const bar = (y) => () => ball(r, [r.uniform(-2, 2), y], width)();
    const makers = r.pick([
      [arc(0, 0, 1, 0, 1), arc(1, 0.4, 1, 1, 2)],
      [arc(0, 0, 1.2, 0, 2), arc(0, 0, 0.4, 0, 2)],
      [arc(0, 0, 1.5, 0, 2), ball(r, [0, 0], 0.2), ball(r, [3, 0], 0.3)],
      [arc(0, 0, 1.5, 1.1, 1.9), ball(r, [-0.7, 0], 0.2), ball(r, [0.7, 0], 0.2)],
      [bar(0), bar(1), bar(2)],
    ]);
    return mix(r, sizes(r, makers.length, 2), makers);
  },
  outliers(r) {
    const { rows, truth } = balls(r, r.whole(2, 7), r.pick([2, 4, 10, 30]), r.uniform(6, 10), 3);
    const reach = r.uniform(1, 3) * Math.max(...rows.flat().map(Math.abs));
    const strays = times(Math.ceil(rows.length * r.uniform(0.005, 0.05)), () =>
      rows[0].map(() => r.uniform(-reach, reach)),
    );
    return { rows: [...rows, ...strays], truth: [...truth, ...strays.map(() => null)] };
  },
  "noise columns"(r) {
    const { rows, truth } = balls(r, r.whole(2, 6), r.whole(2, 5), r.uniform(5, 9), 2);
    const [extra, width] = [r.pick([10, 30, 100]), r.uniform(0.8, 1.6)];
    return { rows: rows.map((row) => [...row, ...times(extra, () => width * r.normal())]), truth };
  },
  // Like real tables: many columns driven by a few factors, heavy tails, and rows of uneven quality.
  "noisy table"(r) {
    const [count, columns, factors] = [r.whole(2, 9), r.pick([20, 40, 80, 150]), r.whole(4, 12)];
    const loadings = times(factors, () => r.direction(columns));
    const noise = r.uniform(1.5, 4) / Math.sqrt(columns);
    const makers = centres(r, count, factors, r.uniform(3.5, 6)).map((centre) => {
      const [axis, length, width] = [r.direction(factors), r.uniform(0, 1.8), r.uniform(0.6, 1.2)];
      return () => {
        const scale = 1 / r.chi(8);
        const latent = addMultiples(ball(r, centre, width * scale)(), [length * r.normal()], [axis]);
        return addMultiples(
          times(columns, () => noise * scale * r.normal()),
          latent,
          loadings,
        );
      };
    });
    return mix(r, sizes(r, count, 3), makers);
  },
  skewed(r) {
    const { rows, truth } = balls(r, r.whole(2, 5), r.pick([5, 12, 30]), r.uniform(4, 7), 3);
    const bend = r.uniform(0.1, 0.3);
    const bent = rows.map((row) => row.map((value) => Math.exp(bend * value)));
    const spread = bent[0].map((_, j) => Math.hypot(...bent.map((row) => row[j] - bent[0][j])));
    return { rows: bent.map((row) => row.map((value, j) => value / spread[j])), truth };
  },
  wide(r) {
    const [count, columns] = [r.whole(2, 5), r.pick([300, 1000])];
    const makers = centres(r, count, columns, r.uniform(1.8, 3) * columns ** 0.25).map((centre) =>
      ball(r, centre),
    );
    return mix(
      r,
      times(count, () => r.whole(12, 45)),
      makers,
    );
  },
  "small cluster"(r) {
    const count = r.whole(2, 5);
    const makers = centres(r, count, r.pick([2, 4, 10, 30]), r.uniform(10, 16)).map((centre) =>
      ball(r, centre),
    );
    return mix(r, [r.whole(6, 15), ...sizes(r, count - 1, 2).map((size) => size + 100)], makers);
  },
  // The truth is the finer level, and `coarse` counts the groups above it.
  nested(r) {
    const columns = r.pick([2, 5, 15]);
    const coarse = r.whole(2, 3);
    const makers = centres(r, coarse, columns, r.uniform(25, 40)).flatMap((group) =>
      centres(r, r.whole(2, 3), columns, r.uniform(6, 9)).map((centre) =>
        ball(r, addMultiples(group, [1], [centre])),
      ),
    );
    return { ...mix(r, sizes(r, makers.length, 2), makers), coarse };
  },
};

/** `count` sets of each family. The rule was chosen on the part "tuning"; any other name gives fresh sets. */
export function* clusteredSets(part, count) {
  for (const [family, make] of Object.entries(FAMILIES)) {
    for (let at = 0; at < count; at++) {
      const name = `${part} ${family} ${at}`;
      yield { group: family, name, ...make(draws(name)) };
    }
  }
}

/** Sets of 8 to 30 clear groups, whose sizes fall off as a power of their rank, down to 10 to 20 rows. */
export function longTailSets(part, count) {
  return times(count, (at) => {
    const name = `${part} long tail ${at}`;
    const r = draws(name);
    const [groups, least, power] = [r.whole(8, 30), r.whole(10, 20), r.uniform(1, 1.5)];
    const makers = centres(r, groups, r.pick([2, 5, 10, 30]), r.uniform(9, 13)).map((centre) =>
      ball(r, centre),
    );
    const falling = times(groups, (rank) => Math.round(least * (groups / (rank + 1)) ** power));
    return { name, ...mix(r, falling, makers) };
  });
}

/** Groups of unit variance at random centres, no two closer than `gap`: groups, columns, least and most rows, gap. */
const MANY = [
  [22, 6, 15, 25, 8],
  [25, 2, 10, 80, 8],
  [30, 8, 10, 10, 12],
  [35, 1, 20, 20, 12],
  [40, 4, 10, 50, 8],
  [50, 2, 15, 15, 8],
  [60, 60, 15, 15, 18],
  [70, 10, 8, 8, 12],
  [80, 2, 10, 30, 9],
  [100, 2, 12, 12, 14],
  [100, 5, 10, 20, 9],
  [100, 20, 50, 50, 14],
];

/** Sets of 22 to 100 clear groups. */
export function manySets(part) {
  return MANY.map(([groups, columns, least, most, gap]) => {
    const random = draws(`${part} many ${groups} ${columns}`);
    const places = [];
    while (places.length < groups) {
      const drawn = times(columns, () => random.uniform(0, 1.8 * gap * groups ** (1 / columns)));
      if (places.every((centre) => Math.hypot(...centre.map((value, at) => value - drawn[at])) > gap))
        places.push(drawn);
    }
    const own = places.map((centre) => times(random.whole(least, most), ball(random, centre)));
    const truth = own.flatMap((rows, group) => rows.map(() => group));
    return { name: `${truth.length} × ${columns}`, rows: own.flat(), truth };
  });
}
