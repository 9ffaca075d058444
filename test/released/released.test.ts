// What release 0.1.0 stored still opens whole. The files in v1/ are its output, and are never changed. With
// SMALL for `--ensembles 4 --ensemble-size 5`, it made them by:
//
//   result.json, model.json   run table.csv --truth class --missing mean --log-columns proline --scale standard
//                               --categorical shade --distance cosine --validate --k-max 5 SMALL --out …
//   predictions.json          predict model.json table.csv --json
//   sweep-M/, sweep-M.json    sweep data/wine.csv --truth class --method M --k-max 2,4 SMALL --seeds 2 --out … --json
//   out-run/                  run --out …, with its report cut after its title; test/cli/out.test.ts reads it
//
// sweeps.test.ts has the commands of the other sweeps.
import { cpSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { predict, readTable, report, sweep } from "../../src/index.ts";
import { root, scratch, succeed } from "../support/command.ts";
import { shownIn } from "../support/payload.ts";

const v1 = (...path) => join(root, "test/released/v1", ...path);
const text = (path) => readFileSync(path, "utf8");
const stored = (name) => JSON.parse(text(v1(name)));

describe("a result", () => {
  test("makes a report with all its figures", async () => {
    const result = stored("result.json");
    const { labels, names, confidence, clusters, ...figures } = result;
    const { kind, result: shown } = shownIn(await report(result, { fileName: "table.csv" }));
    expect(kind).toBe("run");
    expect(shown).toMatchObject(figures);
    expect(shown.clusters).toMatchObject(
      clusters.map(({ size, confidence, typicalRows }) => ({
        size,
        confidence,
        typical: typicalRows.slice(0, 3).map((row) => names[row]),
      })),
    );
    expect(shown.leastCertain[0].confidence).toBe(Math.min(...confidence));
  });

  test("makes a report of its easiness", async () => {
    const { easiness } = stored("result.json");
    expect(shownIn(await report(easiness))).toEqual({ kind: "validate", result: easiness });
  });
});

describe("a model", () => {
  test("predicts the same bytes in the command", () => {
    expect(succeed(["predict", v1("model.json"), v1("table.csv"), "--json"]).stdout).toBe(
      text(v1("predictions.json")),
    );
  });

  test("predicts the same values in the library", async () => {
    const table = await readTable(v1("table.csv"), { truth: "class", missing: "mean" });
    expect(await predict(stored("model.json"), table)).toEqual(stored("predictions.json"));
  });
});

describe.each(["auto", "paper"])("a sweep by %s", (method) => {
  const wine = join(root, "data/wine.csv");
  const name = `sweep-${method}`;
  const flags = `--truth class --method ${method} --k-max 2,4 --ensembles 4 --ensemble-size 5 --seeds 2 --json`;
  const resume = (out) => succeed(["sweep", wine, ...flags.split(" "), "--out", out]).stdout;

  /** What is said of the runs whose k the first default rule chose. */
  const oldRule = (runs) =>
    method === "auto"
      ? [expect.stringMatching(`^In ${runs} of 4 runs: k was chosen by the default rule of stablek 0.1.0`)]
      : [];

  /** A copy of the folder without its table, which must then come from the runs. */
  function copy() {
    const out = scratch();
    cpSync(v1(name), out, { recursive: true });
    rmSync(join(out, "sweep.csv"));
    return out;
  }

  function runFiles(out) {
    const paths = readdirSync(join(out, "runs")).map((file) => join(out, "runs", file));
    return paths.map((path) => ({ path, text: text(path), written: statSync(path).mtimeMs }));
  }

  test("resumes in the command with no run made again", () => {
    const out = copy();
    const before = runFiles(out);
    const { warnings, ...figures } = stored(`${name}.json`);
    const resumed = JSON.parse(resume(out));
    expect(resumed).toEqual({ ...figures, warnings: [...warnings, ...oldRule(4)] });
    // The table holds each run's seconds, which no new run would repeat.
    expect(text(join(out, "sweep.csv"))).toBe(text(v1(name, "sweep.csv")));
    expect(runFiles(out)).toEqual(before);
  });

  test("resumes in the library, where its runs' warnings have no code", async () => {
    const out = copy();
    const before = runFiles(out);
    const options = { method, kMax: [2, 4], ensembles: 4, ensembleSize: 5, seeds: 2, out };
    const result = await sweep(await readTable(wine, { truth: "class" }), options);
    const { warnings, ...figures } = stored(`${name}.json`);
    expect(result).toMatchObject(figures);
    expect(result.warnings.slice(1)).toEqual([...warnings.slice(1), ...oldRule(4)]);
    expect(result.messages.slice(1).map(({ code }) => code)).toEqual([
      ...warnings.slice(1).map(() => "uncoded"),
      ...oldRule(4).map(() => "doubtful-runs"),
    ]);
    expect(runFiles(out)).toEqual(before);
  });

  test("gets a missing run from this version, beside its own", () => {
    const out = copy();
    rmSync(join(out, "runs/0.json"));
    const before = runFiles(out);
    const { runs, warnings } = JSON.parse(resume(out));
    expect(warnings.filter((warning) => warning.includes("0.1.0"))).toEqual(oldRule(3));
    expect(runs.slice(1)).toEqual(stored(`${name}.json`).runs.slice(1));
    expect(JSON.parse(text(join(out, "runs/0.json")))).toMatchObject({ formatVersion: 3, run: 0 });
    expect(runFiles(out).slice(1)).toEqual(before);
  });

  test("grows by a seed and a value, and keeps every run", () => {
    const out = copy();
    const kept = () => runFiles(out).filter(({ path }) => /\/[0-3]\.json$/.test(path));
    const before = kept();
    const more = flags.replace("2,4", "2:4").replace("--seeds 2", "--seeds 3").split(" ");
    const { runs } = JSON.parse(succeed(["sweep", wine, ...more, "--out", out]).stdout);
    expect(runs).toHaveLength(9);
    expect(runs.filter(({ kMax, seed }) => kMax !== 3 && seed < 2)).toEqual(stored(`${name}.json`).runs);
    expect(kept()).toEqual(before);
    expect(before).toHaveLength(4);
  });

  test("makes a report of its JSON", async () => {
    const result = stored(`${name}.json`);
    expect(shownIn(await report(result))).toEqual({ kind: "sweep", result });
  });
});
