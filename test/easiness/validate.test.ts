import { describe, expect, test, vi } from "vitest";
import { startThread } from "#platform/threads";
import { InputError } from "../../src/core/messages.ts";
import { validate } from "../../src/easiness/validate.ts";
import { EASINESS } from "../../src/options/table.ts";
import { readTable } from "../../src/prepare/read-table.ts";
import { blobs } from "./oracle.ts";

// The real workers run. They are only counted.
vi.mock("#platform/threads", { spy: true });

const { rows, labels } = blobs(200, 3, 4, 8);
const quick = { repeats: 5 };

function numbersIn(value) {
  if (typeof value === "number") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(numbersIn) : [];
}

describe.each(EASINESS.classifier.choices)("under %s", (classifier) => {
  async function judge(table, given, options = {}) {
    const result = await validate(table, { clusters: { given }, classifier, ...quick, ...options });
    expect(numbersIn(result).filter((value) => !Number.isFinite(value))).toEqual([]);
    return {
      ...result.clusterings[0],
      warnings: result.warnings.join("\n"),
      epsilon: result.options.epsilon,
    };
  }

  test("one cluster scores 0 and has no exact measures", async () => {
    const found = await judge(
      rows,
      rows.map(() => "all"),
    );
    expect(found).toMatchObject({
      k: 1,
      score: 0,
      mc: null,
      mp: null,
      closestPair: null,
      crossValidationError: 0,
    });
    expect(found.warnings).toMatch(/one cluster only/);
  });

  test("a cluster smaller than the fold count is still learnt, and a lone row is an error", async () => {
    const far = [
      [90, 90, 90],
      [91, 89, 91],
      [89, 91, 89],
      [90, 91, 91],
      [-90, 0, 90],
    ];
    const found = await judge(
      [...rows.map((row, at) => row.map((value) => value + 20 * labels[at])), ...far],
      [...labels, 4, 4, 4, 4, 5],
    );
    expect(found.crossValidationError).toBe(1 / 205);
    expect(found.warnings).toMatch(/2 clusters with fewer rows than the 10 folds/);
  });

  test("two rows in two clusters can be judged", async () => {
    expect(await judge([[0], [1]], ["a", "b"])).toMatchObject({ mc: 0.5, crossValidationError: 1, score: 0 });
  });

  test("equal rows in different clusters make the exact measures 0, and are named", async () => {
    const found = await judge([...rows, rows[6]], [...labels, labels[6] + 1]);
    expect(found).toMatchObject({ mc: 0, mp: 0, closestPair: { rows: [6, 200], distance: 0 } });
    expect(found.curve[0].error).toBeGreaterThanOrEqual(1 / 201);
    expect(found.warnings).toMatch(/equal rows 7 and 201/);
  });

  test("three distinct rows, repeated, are learnt without error", async () => {
    const codes = Array.from({ length: 3000 }, (_, row) => row % 3);
    expect(
      await judge(
        codes.map((code) => [code, code % 2]),
        codes,
      ),
    ).toMatchObject({ crossValidationError: 0, closestPair: { rows: [0, 1] } });
  });

  test("a constant column changes nothing", async () => {
    const padded = await judge(
      rows.map((row) => [7, ...row]),
      labels,
    );
    expect({ ...padded, warnings: "" }).toEqual(await judge(rows, labels));
  });

  test("rows without a label are left out, with a warning", async () => {
    const blanks = [null, undefined, Number.NaN, ""];
    const found = await judge(
      rows,
      labels.map((label, row) => (row < 4 ? blanks[row] : label)),
    );
    expect(found).toMatchObject({ k: 4, rows: 196 });
    expect(found.warnings).toMatch(/no label for 4 rows of 200/);
  });

  test.each([
    [1e200, 0],
    [1e-30, 0],
    [1e-300, 0],
    [1, 1e9],
  ])("values scaled by %d and moved by %d give the same figures", async (factor, shift) => {
    const [plain, found] = [
      await judge(rows, labels),
      await judge(
        rows.map((row) => row.map((value) => value * factor + shift)),
        labels,
      ),
    ];
    expect(found.mc).toBeCloseTo(plain.mc, shift ? 7 : 12);
    expect(found.closestPair.distance / factor).toBeCloseTo(plain.closestPair.distance, 5);
    expect([found.crossValidationError, found.curve]).toEqual([plain.crossValidationError, plain.curve]);
  });

  test("one wild value shrinks the default grid, so the other rows are still judged", async () => {
    const found = await judge([...rows, [1e7, 0, 0]], [...labels, null]);
    expect(found.epsilon.at(-1)).toBeLessThan(1e-5);
    expect(found.score).toBeGreaterThan(0.5);
    expect(found.warnings).toMatch(/far rows stretch the diameter/);
  });

  test("columns whose ranges differ by 1e40 give finite figures", async () => {
    const wide = blobs(700, 12, 5, 0);
    const found = await judge(
      wide.rows.map(([first, ...rest]) => [first * 1e-40, ...rest]),
      wide.labels,
    );
    expect(found.score).toBeLessThan(0.05);
  });

  test("the result is the same on any number of threads, and differs by seed", async () => {
    const large = blobs(3000, 16, 4, 3);
    const options = {
      clusters: {
        truth: large.labels,
        partial: large.labels.map((label, row) => (row % 8 ? label % 2 : null)),
      },
      classifier,
    };
    options.repeats = { "naive-bayes": 400, nnge: 25, nearest: 15 }[classifier];
    const one = await validate(large.rows, { ...options, threads: 1 });
    vi.mocked(startThread).mockClear();
    expect(JSON.stringify(await validate(large.rows, { ...options, threads: 3 }))).toBe(JSON.stringify(one));
    expect(startThread).toHaveBeenCalledTimes(3);
    expect((await judge(rows, labels, { seed: 1 })).curve).not.toEqual((await judge(rows, labels)).curve);
  });
});

describe("the verdict", () => {
  const verdict = async (clusters) => (await validate(rows, { clusters, ...quick })).verdict;
  const mixed = labels.map((_, row) => (row >> 2) % 4);

  test("calls a large lead clear", async () => {
    expect(await verdict({ mixed, labels })).toMatch(/^"labels" is clearly the easiest/);
  });

  test("calls no winner between equal clusterings, or between two halvings of one round cloud", async () => {
    expect(await verdict({ labels, again: labels })).toMatch(/^"labels" and "again" are too close to call/);
    const cloud = blobs(400, 2, 1, 0).rows;
    const clusters = { x: cloud.map(([x]) => x > 0), y: cloud.map(([, y]) => y > 0) };
    expect((await validate(cloud, { clusters, ...quick })).verdict).toMatch(/too close to call/);
  });

  test("calls the lead that one misplaced row gives narrow", async () => {
    expect(await verdict({ labels, near: labels.with(0, 1) })).toMatch(/^"labels" is narrowly the easiest/);
  });

  test("says when nothing beats chance", async () => {
    expect(await verdict({ mixed, one: labels.map(() => 0) })).toMatch(
      /^No clustering is learnt much better/,
    );
  });
});

test("clusterings that differ in k draw a warning", async () => {
  const warnings = async (other) =>
    (await validate(rows, { clusters: { labels, other }, ...quick })).warnings;
  expect(await warnings(labels.map((label) => label % 2))).toEqual([
    expect.stringMatching(/differ in k, from 2 to 4/),
  ]);
  expect(await warnings(labels.toReversed())).toEqual([]);
});

describe("with a table", () => {
  const lines = rows.map(
    (row, at) => `r${at},${at === 0 ? "" : row[0]},${row[1]},${row[2]},${labels[at]},c${labels[at] % 2}`,
  );
  const file = new Blob([`name,x,y,z,fine,coarse\n${lines.join("\n")}\n`]);

  test("columns and label arrays give the same figures, and a judged column is no feature", async () => {
    const options = { id: "name", missing: "drop", scale: "standard" } as const;
    const byName = await validate(await readTable(file, options), { clusters: ["fine", "coarse"], ...quick });
    const clusters = { fine: labels, coarse: labels.map((label) => label % 2) };
    const byLabels = await validate(await readTable(file, { ...options, exclude: ["fine"] }), {
      clusters,
      ...quick,
    });
    expect(byName.clusterings).toEqual(byLabels.clusterings);
    const plain = await validate(rows.slice(1), {
      clusters: { fine: labels.slice(1) },
      scale: "standard",
      ...quick,
    });
    const inputRows = plain.clusterings[0].closestPair.rows.map((row) => row + 1);
    expect(byName.clusterings.find(({ name }) => name === "fine")).toMatchObject({
      score: plain.clusterings[0].score,
      closestPair: { rows: inputRows, names: inputRows.map((row) => `r${row}`) },
    });
  });

  test("an unknown column is refused with the nearest name", async () => {
    const table = await readTable(file, { missing: "drop" });
    await expect(validate(table, { clusters: ["corse"] })).rejects.toThrow(/Did you mean "coarse"/);
    await expect(validate(table, { clusters: ["coarse", "Coarse"] })).rejects.toThrow(/twice/);
  });
});

test.each([
  [{ clusters: undefined }, /clusters must name/],
  [{ clusters: {} }, /clusters must name/],
  [{ clusters: [labels] }, /clusters must name/],
  [{ clusters: ["A"] }, /no column of labels called "A"/],
  [{ clusters: { A: labels.slice(1) } }, /199 labels for 200 rows/],
  [{ clusters: { A: rows } }, /list of numbers or text/],
  [{ clusters: { A: labels.map(() => null) } }, /labels 0 rows/],
  [{ classifier: "svm" }, /naive-bayes, nnge or nearest/],
  [{ epsilon: [-0.1] }, /shares of the diameter/],
  [{ epsilon: [] }, /`epsilon`/],
  [{ epsilon: labels.map((_, at) => at / 200) }, /at most 100/],
  [{ delta: 2 }, /`delta`/],
  [{ clasifier: "nnge" }, /Did you mean classifier/],
])("bad options %# are refused with their cause", async (options, message) => {
  const call = validate(rows, { clusters: { labels }, ...options });
  await expect(call).rejects.toThrow(message);
  await expect(call).rejects.toBeInstanceOf(InputError);
});

test("rows that are all equal are refused", async () => {
  await expect(validate([[1], [1], [1], [1]], { clusters: { A: [0, 0, 1, 1] } })).rejects.toBeInstanceOf(
    InputError,
  );
});

test("progress runs up to 1, and aborting rejects the call", async () => {
  const fractions = [];
  await validate(rows, { clusters: { labels }, onProgress: ({ fraction }) => fractions.push(fraction) });
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect([fractions[0], fractions.at(-1)]).toEqual([0, 1]);
  for (const table of [{ rows, labels }, blobs(8000, 16, 4, 0)]) {
    const control = new AbortController();
    const onProgress = ({ stage }) =>
      stage === "cross-validation" && setTimeout(() => control.abort(new Error("enough")));
    const options = {
      clusters: { A: table.labels },
      classifier: "nearest",
      repeats: 1000,
      signal: control.signal,
      onProgress,
    } as const;
    await expect(validate(table.rows, options)).rejects.toThrow("enough");
  }
});
