// How well a model carries over to new rows: held-out ones, an unseen class, absent columns and another platform. No timings.
// usage: node bench/predict.mjs [--seeds N] FILE…      Each file has known classes in a column `class`.
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { cluster, InputError, predict, readTable } from "../dist/index.js";
import { markdownTable } from "./lib/markdown.mjs";
import { draws } from "./quality/draws.mjs";

const HELD_OUT = 0.3;
const MOST_ROWS = 3000;
const WIDE = 50;

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const shareEqual = (a, b) => mean(a.map((value, at) => Number(value === b[at])));
const outlierShare = ({ outliers, labels }) => outliers.length / labels.length;

/** Rows as a file that was read, with only the `kept` columns. */
function asTable(rows, names, kept = [...names.keys()]) {
  const lines = [names.map((name) => JSON.stringify(name)), ...rows].map((cells) =>
    kept.map((at) => cells[at]).join(),
  );
  return readTable(new Blob([lines.join("\n")]));
}

/** Each column times 0.5 to 2, plus about one of its deviations. A column with no negative value gets none. */
function onAnotherPlatform(rows, random) {
  const changes = rows[0].map((_, at) => {
    const values = rows.map((row) => row[at]);
    const middle = mean(values);
    const shift = random.normal() * Math.sqrt(mean(values.map((value) => (value - middle) ** 2)));
    return [2 ** (2 * random.uniform() - 1), values.some((value) => value < 0) ? shift : Math.abs(shift)];
  });
  return rows.map((row) => row.map((value, at) => value * changes[at][0] + changes[at][1]));
}

const orRefused = (promise) =>
  promise.catch((error) => (error instanceof InputError ? null : Promise.reject(error)));

async function measure({ data, rows, columns, features, truth }, seed) {
  const random = draws(`predict ${seed}`);
  const order = Array.from({ length: rows }, (_, row) => [random.uniform(), row])
    .sort((a, b) => a[0] - b[0])
    .slice(0, MOST_ROWS)
    .map(([, row]) => row);
  const valuesOf = (some) => some.map((row) => [...data.subarray(row * columns, (row + 1) * columns)]);
  const tableOf = (some, kept) => asTable(valuesOf(some), features, kept);
  const [held, trained] = [order.slice(0, HELD_OUT * order.length), order.slice(HELD_OUT * order.length)];

  const result = await cluster(await tableOf(trained), { seed });
  const { model, k } = result;
  const [again, fresh] = [
    await predict(model, await tableOf(trained)),
    await predict(model, await tableOf(held)),
  ];
  const stay = async (table, options) => {
    const own = k > 1 && (await orRefused(predict(model, await table, options)));
    return own ? [shareEqual(own.labels, fresh.labels), outlierShare(own)] : [null, null];
  };
  const some = [...features.keys()].filter(() => random.uniform() >= 0.2);
  const moved = asTable(onAnotherPlatform(valuesOf(held), random), features);

  // The class of a random row is kept from a second model.
  const unseen = truth[order[0]];
  const other = await cluster(await tableOf(trained.filter((row) => truth[row] !== unseen)), { seed });
  const cohort = [
    ...held.filter((row) => truth[row] !== unseen),
    ...order.filter((row) => truth[row] === unseen),
  ];
  const doubted = async (rows, options) => {
    if (other.k === 1) return null;
    const { confidence } = await predict(other.model, await asTable(rows, features), options);
    return mean(cohort.flatMap((row, at) => (truth[row] === unseen ? Number(confidence[at] < 0.5) : [])));
  };
  return [
    shareEqual(again.labels, result.labels),
    k > 1
      ? Math.min(...result.levels.map(({ labels }, at) => shareEqual(again.levels[at].labels, labels)))
      : null,
    outlierShare(fresh),
    await doubted(valuesOf(cohort)),
    await doubted(valuesOf(cohort), { align: true }),
    await doubted(onAnotherPlatform(valuesOf(cohort), random), { align: true }),
    ...(columns > WIDE ? await stay(tableOf(held, some)) : [null, null]),
    (await stay(moved))[0],
    ...(await stay(moved, { align: true })),
  ];
}

function meansOf(lines) {
  return lines[0].map((_, at) => {
    const known = lines.map((line) => line[at]).filter((value) => value !== null);
    return known.length > 0 ? mean(known) : null;
  });
}

const { values, positionals } = parseArgs({
  options: { seeds: { type: "string", default: "3" } },
  allowPositionals: true,
});
const measured = [];
for (const file of positionals) {
  const table = await readTable(file, { truth: "class" });
  const lines = [];
  for (let seed = 0; seed < Number(values.seeds); seed++) lines.push(await measure(table, seed));
  measured.push(meansOf(lines));
}
const header = [
  "Table",
  "Repeated",
  "Worst level",
  "Held out: outliers",
  "Unseen: doubted",
  "Aligned",
  "Moved and aligned",
  "Absent: stay",
  "Outliers",
  "Moved: stay",
  "Aligned: stay",
  "Outliers",
];
const names = [...positionals.map((file) => basename(file)), "Mean"];
const lines = [...measured, meansOf(measured)].map((line, at) => [
  names[at],
  ...line.map((value) => value?.toFixed(3) ?? ""),
]);
console.log(markdownTable(header, lines));
