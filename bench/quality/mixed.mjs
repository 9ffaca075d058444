// Generated tables whose columns are of several kinds or units. A table is `{ columns, truth }`, with each column's
// cells under its name.
import { draws, times } from "./draws.mjs";

const COLOURS = ["red", "blue", "green", "gold", "grey", "pink", "teal", "plum"];
export const AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"];
export const FLAGS = [
  [0, 1],
  ["no", "yes"],
  ["false", "true"],
];
export const UNITS = [0.001, 0.01, 0.1, 0.39, 2.54, 10, 1000];

export function toCsv({ columns, truth }) {
  const all = { ...columns, ...(truth && { class: truth.map((group) => `c${group}`) }) };
  const cell = (value) => (typeof value === "number" ? Number(value.toPrecision(8)) : value);
  const lines = Object.values(all)[0].map((_, row) => Object.values(all).map((cells) => cell(cells[row])));
  return [Object.keys(all), ...lines].join("\n");
}

export const adding = (table, columns) => ({ ...table, columns: { ...table.columns, ...columns } });
export const named = (prefix, count, make) =>
  Object.fromEntries(times(count, (at) => [`${prefix}${at}`, make(at)]));

function someRows(random, groups) {
  return times(random.pick([200, 400, 1000]), () => random.whole(0, groups - 1));
}

/** Centres of which no two are nearer than `gap`. */
function centresOf(random, groups, columns, gap) {
  for (let reach = gap; ; reach *= 1.02) {
    const centres = times(groups, () => times(columns, () => random.uniform(0, reach)));
    const apart = (a, b) => Math.hypot(...a.map((value, at) => value - b[at])) > gap;
    if (centres.every((own, at) => centres.slice(0, at).every((other) => apart(own, other)))) return centres;
  }
}

/** Two to five groups, at least eight deviations apart in some of the measurements. The others are noise. */
export function clearTable(random) {
  const [groups, telling, noisy] = [random.whole(2, 5), random.whole(1, 6), random.whole(0, 4)];
  const [centres, truth] = [centresOf(random, groups, telling, 8), someRows(random, groups)];
  const column = (at) => truth.map((group) => 50 + (centres[group][at] ?? 0) + random.normal());
  return { columns: named("m", Math.max(2, telling + noisy), column), truth };
}

export function inOtherUnit(table, at, factor) {
  const names = Object.keys(table.columns);
  const name = names[at % names.length];
  return adding(table, { [name]: table.columns[name].map((value) => value * factor) });
}

/** A flag, a rating or a category that has nothing to do with anything. */
export function unrelatedColumn(random, rows) {
  const levels = random.pick([
    ...FLAGS,
    [1, 2, 3, 4, 5],
    times(11, Number),
    AGREEMENT,
    COLOURS.slice(0, 3),
    COLOURS,
  ]);
  const skew = random.pick([1, 1, 3]);
  return times(rows, () => levels[Math.floor(levels.length * random.uniform() ** skew)]);
}

/** Each group has a usual level, which a `share` of its rows have. */
function relatedColumn(random, truth, share, levels = COLOURS.slice(0, 1 + Math.max(...truth))) {
  const first = random.whole(0, levels.length - 1);
  return truth.map((group) =>
    random.uniform() < share ? levels[(first + group) % levels.length] : random.pick(levels),
  );
}

const noise = (random, rows, unit = 1) => times(rows, () => unit * (20 + random.normal()));
const answer = (value) => AGREEMENT[Math.max(0, Math.min(4, Math.round(value)))];

/** Populations that are bright in some channels, and in the others have only the instrument's `noise`. */
function cytometry(random, name, noiseOf) {
  const groups = random.whole(3, 6);
  const truth = times(1500, () => random.whole(0, groups - 1));
  const channel = (at) => {
    const bright = times(
      groups,
      (group) => (group === at % groups || random.uniform() < 0.2) * random.pick([2000, 10_000]),
    );
    return truth.map((group) => bright[group] * Math.exp(0.4 * random.normal()) + noiseOf());
  };
  return { columns: named(name, 10, channel), truth };
}

const WITH_GROUPS = {
  "as drawn": (random) => clearTable(random),
  "one column in another unit": (random) =>
    inOtherUnit(clearTable(random), random.whole(0, 9), random.pick(UNITS)),
  "every column in its own unit": (random) =>
    times(10, Number).reduce((table, at) => inOtherUnit(table, at, random.pick(UNITS)), clearTable(random)),
  "one more column of noise"(random) {
    const table = clearTable(random);
    return adding(table, { extra: noise(random, table.truth.length, random.pick([0.01, 3, 5, 10, 1000])) });
  },
  "one wild cell"(random) {
    const table = clearTable(random);
    return adding(table, { m0: table.columns.m0.with(7, table.columns.m0[7] * random.pick([0, 10, 1000])) });
  },
  "unrelated flags, ratings and categories"(random) {
    const table = clearTable(random);
    return adding(
      table,
      named("u", random.whole(1, 5), () => unrelatedColumn(random, table.truth.length)),
    );
  },
  "categories that go with the groups"(random) {
    const table = clearTable(random);
    const levels = () => random.pick([undefined, FLAGS[1], [1, 2, 3, 4, 5]]);
    return adding(
      table,
      named("r", random.whole(1, 4), () =>
        relatedColumn(random, table.truth, random.uniform(0.3, 0.9), levels()),
      ),
    );
  },
  "flags that shift a measurement"(random) {
    const table = clearTable(random);
    const sex = table.truth.map(() => random.whole(0, 1));
    const flags = named("f", random.whole(1, 2), () => relatedColumn(random, sex, 0.9, FLAGS[1]));
    return adding(table, { ...flags, m1: table.columns.m1.map((value, row) => value + sex[row]) });
  },
  "groups in words, beside noise"(random) {
    const truth = someRows(random, random.whole(2, 5));
    const words = named("w", random.whole(4, 8), () => relatedColumn(random, truth, 0.92));
    const others = named("u", random.whole(0, 2), () => unrelatedColumn(random, truth.length));
    return {
      columns: {
        ...words,
        ...others,
        ...named("n", random.whole(1, 4), (at) => noise(random, truth.length, 10 ** at)),
      },
      truth,
    };
  },
  "groups in agreement, beside noise"(random) {
    const truth = someRows(random, random.whole(2, 4));
    const question = () => {
      const usual = times(4, () => random.pick([0.3, 2, 3.7]));
      return truth.map((group) => answer(usual[group] + 0.6 * random.normal()));
    };
    return {
      columns: {
        ...named("q", 12, question),
        ...named("n", random.whole(0, 3), (at) => noise(random, truth.length, 10 ** at)),
      },
      truth,
    };
  },
  "groups in size"(random) {
    const truth = someRows(random, 3);
    const sizes = truth.map((group) => 60 * 5 ** group * Math.exp(0.15 * random.normal()));
    const spread = random.pick([0.1, 1]);
    const column = () => {
      const level = Math.exp(spread * random.normal());
      return sizes.map((size) => Math.round(size * level * Math.exp(0.15 * random.normal())));
    };
    return { columns: named("s", random.pick([6, 9, 12, 24, 52, 120]), column), truth };
  },
  "flow cytometry": (random) => cytometry(random, "FL", () => 80 * random.normal()),
  "mass cytometry": (random) => cytometry(random, "CD", () => Math.max(0, 2 * random.normal())),
  "blocks in different units"(random) {
    const truth = times(150, () => random.whole(0, 2));
    const block = (name, unit, gap) =>
      named(name, random.pick([30, 100, 400]), (at) =>
        truth.map((group) => unit * (5 + random.normal() + gap * (at % 3 === group))),
      );
    const blocks = [block("a", 1, 3), block("b", random.pick([0.01, 10, 1000]), 0)];
    return { columns: Object.assign({}, ...(random.uniform() < 0.5 ? blocks : blocks.reverse())), truth };
  },
};

const WITHOUT_GROUPS = {
  "independent columns"(random) {
    const rows = random.pick([100, 300, 1000]);
    const numbers = named("n", random.whole(0, 4), (at) => noise(random, rows, 10 ** at));
    return {
      columns: { ...numbers, ...named("u", random.whole(2, 8), () => unrelatedColumn(random, rows)) },
    };
  },
  "one trait behind all columns"(random) {
    const trait = times(random.pick([100, 300, 1000]), random.normal);
    const seen = (show) => trait.map((value) => show(0.7 * value + 0.7 * random.normal()));
    const shows = [
      (value) => FLAGS[1][+(value > 0.3)],
      (value) => answer(2 + value),
      (value) => COLOURS[Math.min(2, Math.max(0, Math.round(value + 1)))],
    ];
    return {
      columns: {
        ...named("n", random.whole(0, 4), (at) => seen((value) => 10 ** at * (9 + value))),
        ...named("d", random.whole(2, 8), () => seen(random.pick(shows))),
      },
    };
  },
};

/** Yields `{ group, name, csv }`, so many of `each` family. A table with groups has them in the column "class". */
export function* mixedSets(part, each, hasGroups) {
  for (const [group, make] of Object.entries(hasGroups ? WITH_GROUPS : WITHOUT_GROUPS))
    for (let at = 0; at < each; at++)
      yield { group, name: `${group} ${at + 1}`, csv: toCsv(make(draws(`${part} ${group} ${at}`))) };
}
