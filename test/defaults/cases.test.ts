// Made-up files, one for each kind of table that a default must get right, through the command.
import { join } from "node:path";
import { expect, test } from "vitest";
import { root, stablek } from "../support/command.ts";

test.each([
  ["sentinel-999.csv", [], { k: 3 }, /Read 45 rows and 4 features.*-999/s],
  ["thirty-groups.csv", [], { k: 30, warnings: [] }, /300 rows and 8 features/],
  ["independent-choices.csv", ["--categorical", "q1,q2,q3,q4"], { k: 1 }, /200 rows and 12 features/],
  ["disc.csv", [], { k: 1 }, /left the values as they are/],
  ["noise-twice.csv", [], { k: 1 }, /400 rows/],
  ["derived-column.csv", [], { k: 1 }, /400 rows/],
  ["rare-flags.csv", [], { k: 1 }, /300 rows/],
  ["two-loud-columns.csv", [], { k: 3 }, /standardised the columns, as the columns' units differ/],
  ["far-rows.csv", [], { k: 3, outliers: [300, 301, 302, 303] }, /4 outliers.*row 301/],
])("%s %j gives %j", (file, flags, expected, said) => {
  const { stdout, stderr } = stablek(["run", join(root, "test/defaults/files", file), ...flags, "--json"]);
  expect(stderr).toMatch(said);
  const result = JSON.parse(stdout);
  expect(result).toMatchObject(expected);
  expect(result.labels).not.toContain(null);
});
