// Families of generated sets with no clusters.
import { addMultiples, draws, times } from "./draws.mjs";

const SHAPES = [
  [100, 2],
  [500, 2],
  [2000, 2],
  [200, 3],
  [1000, 5],
  [100, 10],
  [400, 20],
  [300, 100],
  [150, 1000],
  [100, 5000],
];

/** For the families that are defined by their outline or by their few values. */
const NARROW_SHAPES = [
  [100, 2],
  [500, 2],
  [2000, 2],
  [200, 3],
  [2000, 3],
  [150, 4],
  [1000, 5],
  [300, 6],
  [100, 10],
  [600, 20],
];

/** For counts, of a few species or of many genes. */
const COUNT_SHAPES = [
  [100, 5],
  [2000, 8],
  [500, 20],
  [200, 40],
  [1000, 100],
  [100, 200],
  [600, 200],
  [300, 500],
  [100, 1000],
  [200, 2000],
];

/** Draws Gaussian rows whose columns share a few factors. */
function correlated(random, columns) {
  const loadings = times(random.whole(1, 5), () => times(columns, random.normal));
  return () => addMultiples(times(columns, random.normal), times(loadings.length, random.normal), loadings);
}

/** `count` unit vectors at right angles, turned at random. */
function turnedAxes(random, count) {
  const axes = [];
  while (axes.length < count) {
    const drawn = random.direction(count);
    const overlaps = axes.map((axis) => -axis.reduce((sum, value, at) => sum + value * drawn[at], 0));
    const rest = addMultiples(drawn, overlaps, axes);
    axes.push(rest.map((value) => value / Math.hypot(...rest)));
  }
  return axes;
}

/** A Poisson count, by the normal approximation where the mean is large. */
function poisson(random, mean) {
  if (mean > 30) return Math.max(0, Math.round(mean + Math.sqrt(mean) * random.normal()));
  let count = -1;
  for (let time = 0; time < mean; count++) time -= Math.log(random.uniform());
  return count;
}

/** Draws one of `levels` answers, some of them up to three times as likely as others. */
function answer(random, levels) {
  const urn = times(levels, (level) => times(random.whole(2, 6), () => level)).flat();
  return () => random.pick(urn);
}

function flags(random, columns, least, most) {
  const rates = times(columns + 2, () => random.uniform(least, most));
  return () => rates.map((rate) => +(random.uniform() < rate));
}

const FORMULAS = [
  (a, b) => a + b,
  (a, b) => a * b,
  (a, b) => a / b,
  (a, b) => a / b ** 2,
  (a, b) => Math.hypot(a - 5, b - 5),
  (a, b) => (a - 5) * (b - 5),
];

/** Each makes a function that draws one row. */
const NOISE = {
  Gaussian: (r, columns) => () => times(columns, r.normal),
  "correlated Gaussian": correlated,
  "uniform box"(r, columns) {
    const stretch = r.pick([1, 5]);
    const sides = times(columns, () => r.uniform(1, stretch));
    return () => sides.map((side) => r.uniform(0, side));
  },
  lognormal: (r, columns) => () => times(columns, () => Math.exp(r.normal())),
  "correlated lognormal"(r, columns) {
    const draw = correlated(r, columns);
    return () => draw().map((value) => Math.exp(value / 2));
  },
  "Student-t": (r, columns) => () => times(columns, () => r.student(3)),
  "multivariate t": (r, columns) => () => {
    const scale = r.chi(3);
    return times(columns, () => r.normal() / scale);
  },
  "five-point ratings": (r, columns) => () =>
    times(Math.max(columns, 4), () => Math.round(r.uniform(0, 2) + r.uniform(1, 3))),
};

const NARROW = {
  "even disc": (r, columns) => () => {
    const radius = r.uniform() ** (1 / columns);
    return r.direction(columns).map((value) => value * radius);
  },
  "turned box"(r, columns) {
    const [axes, stretch] = [turnedAxes(r, columns), r.pick([1, 3, 6])];
    const sides = times(columns, () => r.uniform(1, stretch));
    const origin = times(columns, () => 0);
    return () =>
      addMultiples(
        origin,
        sides.map((side) => r.uniform(0, side)),
        axes,
      );
  },
  "noisy line"(r, columns) {
    const [axis, noise] = [r.direction(columns), r.pick([0.01, 0.03, 0.1])];
    const along = r.pick([r.uniform, r.uniform, () => r.normal() / 3]);
    return () =>
      addMultiples(
        times(columns, () => noise * r.normal()),
        [along()],
        [axis],
      );
  },
  "shares that sum to 1"(r, columns) {
    const freedoms = times(columns + 1, () => r.pick([2, 2, 4, 10]));
    return () => {
      const amounts = freedoms.map((freedom) => freedom * r.chi(freedom) ** 2);
      const total = amounts.reduce((a, b) => a + b);
      return amounts.map((amount) => amount / total);
    };
  },
  "computed column"(r, columns) {
    const [formula, draw] = [r.pick(FORMULAS), r.pick([() => 5 + r.normal(), () => r.uniform(3, 7)])];
    return () => {
      const row = times(columns, draw);
      return [...row, formula(row[0], row[1])];
    };
  },
  flags: (r, columns) => flags(r, columns, 0.2, 0.8),
  "rare flags": (r, columns) => flags(r, columns, 0.02, 0.12),
  categories(r, columns) {
    const levels = times(columns, () => r.whole(3, 5));
    const answers = levels.map((count) => answer(r, count));
    return () =>
      answers.flatMap((draw, at) => {
        const chosen = draw();
        return times(levels[at], (level) => +(level === chosen));
      });
  },
  "uneven ratings"(r, columns) {
    const levels = r.pick([5, 7]);
    const answers = times(columns + 1, () => answer(r, levels));
    return () => answers.map((draw) => 1 + draw());
  },
  "measurements and flags"(r, columns) {
    const draw = flags(r, r.whole(-1, 1), 0.1, 0.6);
    return () => [...times(columns, r.normal), ...draw()];
  },
  "repeated rows"(r, columns) {
    const [most, step] = [r.pick([2, 3, 5]), r.pick([0.1, 0.001])];
    let row;
    let left = 0;
    return () => {
      if (left === 0) {
        row = times(columns, () => step * Math.round(r.normal() / step));
        left = r.whole(2, most);
      }
      left--;
      return row;
    };
  },
};

const COUNTS = {
  "counts of varying depth"(r, columns) {
    const level = r.pick([0.5, 3, 20]);
    const means = times(columns, () => level * Math.exp(1.5 * r.normal()));
    const depth = r.pick([() => Math.exp(0.6 * r.normal()), () => 10 ** r.uniform(-0.5, 0.5)]);
    return () => {
      const factor = depth();
      return means.map((mean) => poisson(r, factor * mean));
    };
  },
};

/** Draws rows along `path`, a curve from 0 to 1, in a random subspace of the columns and with noise in all of them. */
function alongCurve(random, columns, path, noise) {
  const axes = turnedAxes(random, columns);
  return () =>
    addMultiples(
      times(columns, () => noise * random.normal()),
      path(random.uniform()).slice(0, columns),
      axes,
    );
}

const CURVES = {
  ring: (r, columns) =>
    alongCurve(
      r,
      columns,
      (t) => [Math.cos(2 * Math.PI * t), Math.sin(2 * Math.PI * t)],
      r.uniform(0.03, 0.12),
    ),
  // The logarithm of a dose, and responses that each follow a Hill curve of their own. Together they rise
  // no further in many columns than in one, where the plateaus would be two groups.
  "dose-response curve"(r, columns) {
    const height = r.uniform(5, 10) / Math.sqrt(columns - 1);
    const curves = times(columns - 1, () => [r.uniform(4, 6), r.uniform(0.8, 1.5)]);
    const noise = r.uniform(0.1, 0.4);
    return () => {
      const dose = r.uniform(0, 10);
      const responses = curves.map(([half, slope]) => height / (1 + Math.exp(slope * (half - dose))));
      return [dose, ...responses.map((response) => response + noise * r.normal())];
    };
  },
  // A helix with a ripple. Its speed hardly changes, so rows gather nowhere along it.
  "curved trajectory"(r, columns) {
    const turn = Math.PI * r.uniform(1, 2.5);
    const circle = (angle, radius) => [radius * Math.cos(angle), radius * Math.sin(angle)];
    const path = (t) => [2 * t, ...circle(turn * t, 1), ...circle(2 * turn * t, 0.2)];
    return alongCurve(r, columns + 1, path, r.uniform(0.02, 0.1));
  },
};

function* setsOf(kinds, part, repeats, mostCells = Number.POSITIVE_INFINITY) {
  for (const [families, shapes] of kinds) {
    for (const [family, make] of Object.entries(families)) {
      for (let at = 0; at < repeats * shapes.length; at++) {
        const [rows, columns] = shapes[at % shapes.length];
        if (rows * columns > mostCells) continue;
        const name = `${part} ${family} ${rows}×${columns} ${at}`;
        yield { group: family, name, rows: times(rows, make(draws(name), columns)) };
      }
    }
  }
}

/** Each family at each of its shapes, `repeats` times. Shapes of over `mostCells` are left out. */
export function structurelessSets(part, repeats, mostCells) {
  const kinds = [
    [NOISE, SHAPES],
    [NARROW, NARROW_SHAPES],
    [COUNTS, COUNT_SHAPES],
  ];
  return setsOf(kinds, part, repeats, mostCells);
}

/** The same for one population that lies along a curve. */
export const curveSets = (part, repeats) => setsOf([[CURVES, NARROW_SHAPES]], part, repeats);

/** The same for Gaussian noise of 30 to 99 rows. */
export function fewRowSets(part, repeats) {
  const shapes = [30, 45, 60, 80, 99].flatMap((rows) => [2, 4, 10, 50].map((columns) => [rows, columns]));
  return setsOf([[{ Gaussian: NOISE.Gaussian }, shapes]], part, repeats);
}
