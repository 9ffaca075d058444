import { expect, test } from "vitest";
import { InputError } from "../../src/core/messages.ts";
import { cluster } from "../../src/run/pipeline.ts";
import { json, QUICK, save, threeBlobs } from "../run/support.ts";
import { stablek } from "../support/command.ts";

const { rows } = threeBlobs(60);

test("an error has a code and its options, and each front end words the remedy in its own way", async () => {
  const error = await cluster(rows, { k: 9, kMax: 5 }).catch((caught) => caught);
  expect(error).toBeInstanceOf(InputError);
  expect(error).toMatchObject({ code: "conflicting-options", options: ["k", "kMax"] });
  expect(error.message).toBe("`k: 9` is above Kmax, which is 5. Raise `kMax` or lower `k`.");
  const { stderr } = stablek(["run", save(rows), "--k", "9", "--k-max", "5"]);
  expect(stderr).toContain("--k 9 is above Kmax, which is 5. Raise --k-max or lower --k.");
});

test("so does a warning, whose code stays out of the JSON", async () => {
  const result = await cluster(rows, { ...QUICK, kMax: 2, method: "paper" });
  expect(result.messages).toMatchObject([{ code: "k-max", options: ["kMax"] }]);
  expect(result.warnings).toEqual([expect.stringContaining("Raise `kMax`")]);
  const printed = json(["run", save(rows), "--k-max", "2", "--method", "paper"]);
  expect(printed.warnings).toEqual([expect.stringContaining("Raise --k-max")]);
  expect(printed).not.toHaveProperty("messages");
});

test("ready-made partitions that do not fill their ensembles name the size to change", async () => {
  const partitions = rows.map((_, row) => [row % 2, row % 3]);
  await expect(cluster(partitions, { fromLabels: true })).rejects.toMatchObject({
    message: expect.stringMatching(/2 partitions do not divide into ensembles of 25/),
    options: expect.arrayContaining(["ensembleSize"]),
  });
});
