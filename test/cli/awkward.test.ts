import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BACKENDS, expectRefusal, json, QUICK_FLAGS, save, threeBlobs } from "../run/support.ts";
import { scratch, stablek } from "../support/command.ts";

const { rows, truth } = threeBlobs(60);
const HEADER = ["x", "y"];
const FEW = ["--ensembles", "6", "--ensemble-size", "10"];

describe.each(BACKENDS)("on %s", (backend) => {
  const command = (content, flags) => ["run", save(content), "--backend", backend, ...flags];
  const run = (content, ...flags) => json(command(content, [...QUICK_FLAGS, ...flags]));
  const refuses = (content, cause, ...flags) => expectRefusal(command(content, flags), cause);

  test.each([
    [17, 9, 8],
    [150, 3, 3],
  ])(
    "%i rows of which %i are distinct lower Kmax to %i, and equal rows share a label",
    (count, distinct, kMax) => {
      const table = Array.from({ length: count }, (_, row) => rows[row % distinct]);
      const { options, warnings, labels } = json(command([HEADER, ...table], FEW));
      expect(options.kMax).toBe(kMax);
      expect(warnings).toContainEqual(expect.stringContaining(`Kmax was lowered from 20 to ${kMax}`));
      expect(labels).toEqual(labels.map((_, row) => labels[row % distinct]));
    },
  );

  test("8 rows with Kmax 12 lower it to 4, with a warning on standard error", () => {
    const { status, stderr } = stablek(command([HEADER, ...rows.slice(0, 8)], [...FEW, "--k-max", "12"]));
    expect(stderr).toContain("warning: Kmax was lowered from 12 to 4, half of the 8 rows.");
    expect(status).toBe(0);
  });

  test.each([
    ["no rows", "", /empty|no rows/i],
    ["a header only", "x,y\n", /no (data )?rows|only a header/i],
    ["one row", "x,y\n1,2\n", /1 row|one row/i],
    ["all rows equal", `x,y\n${"1,2\n".repeat(30)}`, /rows are equal/i],
    ["no numeric column", "a,b\nred,up\nblue,down\nred,left\ngreen,up\n", /numeric|numbers/i],
  ])("%s exits 2, naming the cause", (_, text, cause) => refuses(text, cause));

  test.each(["none", "standard"])("a constant column has no effect with --scale %s", (scale) => {
    const plain = run([HEADER, ...rows], "--scale", scale);
    const padded = run([[...HEADER, "same"], ...rows.map((row) => [...row, 7.3])], "--scale", scale);
    for (const key of ["labels", "confidence", "stability"]) expect(padded[key]).toEqual(plain[key]);
    expect(padded.labels).toEqual(truth);
  });

  test.each([
    ["near 1e9", (value) => value + 1e9],
    ["near 1e-30", (value) => value * 1e-30],
    ["near 1e200", (value) => value * 1e200],
  ])("values %s give the partition of the plain data", (_, move) => {
    const { labels, clusters } = run([HEADER, ...rows.map((row) => row.map(move))]);
    expect(labels).toEqual(truth);
    const mean = rows.reduce((sum, row, at) => sum + (at % 3 ? 0 : row[0] / 20), 0);
    expect(clusters[0].means.x / move(mean)).toBeCloseTo(1, 9);
  });

  test.each([[[]], [["--method", "paper", "--k", "4"]]])(
    "one value a million times the others leaves the other rows clustered properly, with %j",
    (flags) => {
      const { labels } = run([HEADER, ...rows, [1e7, 0]], ...flags);
      expect(new Set(truth.map((label, row) => `${label}:${labels[row]}`)).size).toBe(3);
      expect(new Set(labels.slice(0, 60)).size).toBe(3);
    },
  );

  test("one column runs", () => {
    expect(
      run([["x"], ...rows.map(([, y], row) => [(y % 7) / 7 + 20 * truth[row]])], "--k", "3").labels,
    ).toEqual(truth);
  });

  test("60 rows of 20,000 columns run", () => {
    const wide = threeBlobs(60, { columns: 20_000, gap: 1 }).rows.map((row) =>
      row.map((value) => value.toFixed(1)),
    );
    const flags = ["--ensembles", "4", "--ensemble-size", "8", "--k-max", "5"];
    expect(json(command([wide[0].map((_, at) => `g${at}`), ...wide], flags)).labels).toEqual(truth);
  });

  test("Kmax 200 runs", () => {
    const many = threeBlobs(420);
    const { stability, labels } = json(command([HEADER, ...many.rows], [...FEW, "--k-max", "200"]));
    expect([stability.length, labels.length]).toEqual([199, 420]);
  });

  test.each(["", "NA", "NaN", "#N/A", "Infinity"])(
    "the cell %j is filled in, unless values are taken as they are",
    (cell) => {
      const table = [HEADER, ...rows.with(6, [rows[6][0], cell])];
      expect(stablek(command(table, FEW))).toMatchObject({
        status: 0,
        stderr: expect.stringContaining("Filled 1 missing cell"),
      });
      const { status, stderr } = stablek(command(table, ["--prepare", "none"]));
      expect(stderr).toMatch(/(row 7|line 8)\b.*column "y".*--missing/i);
      expect(status).toBe(2);
    },
  );

  test("text among numbers exits 2, naming its row and column", () => {
    const { status, stderr } = stablek(command([HEADER, ...rows.with(6, [rows[6][0], "3.1o"])], []));
    expect(stderr).toMatch(/(row 7|line 8)\b.*column "y"/i);
    expect(status).toBe(2);
  });

  test("a dropped row has a null label and confidence", () => {
    const { labels, confidence, clusters } = run([HEADER, ["NA", 1], ...rows], "--missing", "drop");
    expect(labels).toEqual([null, ...truth]);
    expect(confidence[0]).toBeNull();
    expect(clusters[1].typicalRows.map((row) => labels[row])).toEqual([1, 1, 1, 1, 1]);
  });

  test.each([
    ["an unnamed first column", ["", ...HEADER]],
    ["a header one cell short", HEADER],
  ])("%s gives row names, not a feature", (_, header) => {
    const { names, labels } = run([header, ...rows.map((row, at) => [at + 1, ...row])]);
    expect(names).toEqual(rows.map((_, at) => String(at + 1)));
    expect(labels).toEqual(truth);
  });

  test("a text column is left out with a notice, and so is a numeric one called class", () => {
    const table = [
      [...HEADER, "colour", "class"],
      ...rows.map((row, at) => [...row, at % 2 ? "red" : "blue", truth[at]]),
    ];
    const { stdout, stderr } = stablek(command(table, [...QUICK_FLAGS, "--json"]));
    expect(stderr).toMatch(/"class" out of the features.*Left out.*"colour"/s);
    expect(JSON.parse(stdout)).toMatchObject({ labels: truth, warnings: [] });
  });

  test("with no header line, the first row is data", () => {
    expect(run(rows).labels).toEqual(truth);
  });

  test("row names come back unchanged in JSON, and stay text in every CSV and in the report", () => {
    const odd = ["same", "same", 'say "hi"', "名前", "007", "=1+1", "<script>alert(1)</script>"];
    const names = rows.map((_, row) => odd[row] ?? `=A${row}`);
    const out = join(scratch(), "out");
    const table = [
      ["who", "=x", "y"],
      ...rows.map((row, at) => [`"${names[at].replaceAll('"', '""')}"`, ...row]),
    ];
    expect(run(table, "--id", "who", "--out", out).names).toEqual(names);
    const read = (name) => readFileSync(join(out, name), "utf8");
    expect(read("labels.csv")).toMatch(/\n3,"say ""hi""",2,.*\n4,名前,0,.*\n5,007,1,.*\n6,'=1\+1,2,/);
    for (const name of ["labels.csv", "labels-by-k.csv", "clusters.csv"])
      expect(read(name)).not.toMatch(/(^|,)"?=/m);
    expect(read("report.html")).not.toContain("<script>alert");
  });

  test.each(["auto", "paper"])("a best k of Kmax itself draws a warning by the %s method", (method) => {
    const { k, warnings } = json(command([HEADER, ...rows], [...FEW, "--k-max", "3", "--method", method]));
    expect(k).toBe(3);
    expect(warnings).toEqual([expect.stringContaining("Kmax may be too low")]);
  });

  test.each([
    [["--k-max", "1"], /--k-max.*from 2/],
    [["--ensembles", "0"], /--ensembles.*from 1/],
    [["--seed", "abc"], /--seed.*abc/],
  ])("%j exits 2 before the file is even opened", (flags, cause) => {
    expectRefusal(["run", "no-such-file.csv", "--backend", backend, ...flags], cause);
  });

  test("an unknown column exits 2, suggesting the nearest", () => {
    refuses([["height", "weight"], ...rows], /wieght.*weight/, "--exclude", "wieght");
  });

  test("a folder as FILE exits 2", () => {
    expectRefusal(["run", scratch(), "--backend", backend], /folder/);
  });
});
