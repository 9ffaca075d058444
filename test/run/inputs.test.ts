// What JavaScript users hold, and what they do with a result.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { adjustedRand, cluster, predict, readTable, report } from "../../src/index.ts";
import { stablek } from "../support/command.ts";
import { json, QUICK, save, threeBlobs } from "./support.ts";

const { rows, truth } = threeBlobs(90);
const kinds = truth.map((label) => ["red", "green", "blue"][label]);

test("objects give what their file gives, and predict takes them in any order", async () => {
  const objects = rows.map(([x, y], row) => Object.freeze({ id: row + 1, x, at: { y }, kind: kinds[row] }));
  const options = Object.freeze({ ...QUICK, truth: "kind", exclude: Object.freeze([]) });
  const result = await cluster(Object.freeze(objects), options);
  const fromFile = await cluster(await readTable(new Blob([JSON.stringify(objects)])), options);
  expect(JSON.stringify(result)).toBe(JSON.stringify(fromFile));
  expect([result.accuracy, result.names[0], result.model.recipe.inputs]).toEqual([1, "1", ["x", "at.y"]]);
  const turned = objects.slice(0, 6).map(({ x, at }) => ({ at, x }));
  expect((await predict(result.model, turned)).labels).toEqual(result.labels.slice(0, 6));
});

test("rows may hold categories, which predict matches in any spelling", async () => {
  const { model, labels } = await cluster(
    rows.map((row, at) => [...row, kinds[at]]),
    { ...QUICK, categorical: ["V3"] },
  );
  expect(adjustedRand(labels, truth)).toBe(1);
  const shouted = rows.map((row, at) => [...row, ` ${kinds[at].toUpperCase()}`]);
  expect(await predict(model, shouted)).toMatchObject({ labels, warnings: [] });
});

test("predict takes a table with missing cells and an empty row, and keeps every place", async () => {
  const lines = [["x", "y"], ...rows];
  const { model, labels } = await cluster(await readTable(save(lines)), QUICK);
  const gappy = save(lines.with(1, [rows[0][0], ""]).with(3, ["", ""]));
  const expected = labels.with(2, null);
  expect((await predict(model, await readTable(gappy))).labels).toEqual(expected);
  expect(json(["predict", save(JSON.stringify(model), "model.json"), gappy]).labels).toEqual(expected);
});

test("the model survives a spread and a clone, and stays out of the JSON and the report", async () => {
  const result = await cluster(rows, QUICK);
  for (const copy of [{ ...result }, structuredClone(result)])
    expect((await predict(copy.model, rows)).labels).toEqual(result.labels);
  expect(
    JSON.stringify(result) + (await report(result)).split('id="payload"')[1].split("</script>")[0],
  ).not.toContain("stablek-model");
});

test("a change to any part of a model's recipe is caught, but not one to the order of its fields", async () => {
  const { model } = await cluster(rows, { ...QUICK, scale: "standard" });
  const changes = [
    ({ steps }) => Object.assign(steps[1], { spreads: steps[1].centres }),
    ({ encodings }) => Object.assign(encodings[1], { codes: [99] }),
    ({ inputs }) => inputs.reverse(),
    ({ layout }) => layout.places.reverse(),
    ({ settings }) => Object.assign(settings, { distance: "cosine" }),
  ];
  for (const change of changes) {
    const changed = structuredClone(model);
    change(changed.recipe);
    await expect(predict(changed, rows)).rejects.toThrow(/checksum/);
  }
  const reverse = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  expect(await predict(JSON.parse(JSON.stringify(model), reverse), rows)).toEqual(await predict(model, rows));
});

test("answers in words hold classes where there are some, and none along one scale, with gaps or without", async () => {
  const random = new Random(1, "answers");
  const level = (value) =>
    ["never", "seldom", "at times", "often", "always"][Math.max(0, Math.min(4, Math.round(2 + value)))];
  const survey = (answer) =>
    Array.from({ length: 400 }, (_, row) => {
      const trait = random.normal();
      return Array.from({ length: 12 }, (_, at) =>
        random.uniform() < 0.02 ? null : level(answer(row, at, trait) + 0.7 * random.normal()),
      );
    });
  expect(
    (
      await cluster(
        survey((_row, _at, trait) => trait),
        QUICK,
      )
    ).k,
  ).toBe(1);
  expect(
    (
      await cluster(
        survey((row, at) => (at % 3 === row % 3 ? 2 : -2)),
        QUICK,
      )
    ).k,
  ).toBe(3);
});

test("control characters in names reach neither the terminal nor an SVG, and JSON keeps them", async () => {
  const odd = (text) => `${text}\x1b[2J\x9b\x07`;
  const file = save(
    [["name", odd("x"), "y", odd("class")], ...rows.map((row, at) => [odd(at), ...row, odd(kinds[at])])],
    `${odd("set")}.csv`,
  );
  const [out, quick] = [`${file}-out`, ["--ensembles", "4", "--ensemble-size", "4", "--k-max", "4"]];
  const runs = [
    ["run", file, "--truth", "4", ...quick, "--out", out],
    ["predict", `${out}/model.json`, file],
    ["predict", `${out}/model.json`, file, "--json"],
    ["validate", file, "--clusters", "4"],
    ["study", file, "--truth", "4", ...quick, "--out", `${out}/study`],
  ].map((args) => stablek(args));
  const svg = readFileSync(`${out}/study/figure-7.svg`, "utf8");
  expect(svg).toContain("set");
  for (const { status, stdout, stderr } of runs) {
    expect(status, stderr).toBe(0);
    expect(stdout + stderr + svg).not.toMatch(/(?!\n)\p{Cc}/u);
  }
  expect(JSON.parse(runs[2].stdout).names[0]).toBe(odd(0));
});
