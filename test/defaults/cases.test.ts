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
  ["dose-response.csv", [], { k: 1, levels: [] }, /2 features/],
  ["one-ring.csv", [], { k: 1, levels: [] }, /500 rows/],
  ["clear-groups-in-words.csv", [], { k: 5 }, /240 rows/],
  ["two-loud-columns.csv", [], { k: 3 }, /standardised the columns, as the columns' units differ/],
  ["coded-region.csv", [], { k: 3 }, /Left out 1 column.*"region"/],
  ["flow-cytometry.csv", [], { k: 3 }, /Kept "Time" out.*arcsinh/s],
  ["two-blocks.csv", [], { k: 3 }, /gave 2 layers equal weight/],
  ["dont-know-code.csv", [], { k: 3 }, /Took 98 as a code/],
  ["words-and-two-numbers.csv", [], { k: 3 }, /weighed 4 columns/],
  ["far-rows.csv", [], { k: 3, outliers: [300, 301, 302, 303] }, /4 outliers.*row 301/],
])("%s %j gives %j", (file, flags, expected, said) => {
  const { stdout, stderr } = stablek(["run", join(root, "test/defaults/files", file), ...flags, "--json"]);
  expect(stderr).toMatch(said);
  const result = JSON.parse(stdout);
  expect(result).toMatchObject(expected);
  expect(result.labels).not.toContain(null);
});

test.each([
  ["one-large-five-small.csv.gz", 6],
  ["dominant-cell-type.csv.gz", 4],
  ["one-percent.csv", 3],
  ["blob-and-ten.csv", 2],
  ["ten-far-rows.csv.gz", 3],
])("%s has %i groups of very different sizes", (file, groups) => {
  const { stdout } = stablek(["run", join(root, "test/defaults/files", file), "--truth", "class", "--json"]);
  const { k, accuracy, verdict } = JSON.parse(stdout);
  expect(k).toBe(groups);
  expect(accuracy).toBeGreaterThan(0.99);
  expect(verdict).toContain(`${groups} clear clusters`);
});

test.each([
  ["store-sales.csv", 3, 0.95, /totals fall into groups/],
  ["hourly-load.csv.gz", 3, 0.95, /totals fall into groups/],
  ["height-in-metres.csv", 2, 0.95, /rescaled "height"/],
  ["price-999.csv", 2, 0.95, /^(?!.*missing)/s],
  ["sales-to-date.csv", 3, 0.95, /3 features/],
  ["reynolds-number.csv", 3, 0.95, /3 features/],
  ["three-flags.csv", 3, 0.95, /Left out 3 columns.*"f0", "f1", "f2"/],
  ["customers.csv.gz", 5, 0.9, /Left out 3 columns.*"region", "newsletter", "has_app"/],
  ["agree-disagree.csv.gz", 4, 0.85, /steps of a scale/],
  ["survey-with-age.csv.gz", 4, 0.75, /steps of a scale/],
])("%s has %i groups, whatever its columns' kinds, names and units", (file, groups, least, said) => {
  const { stdout, stderr } = stablek([
    "run",
    join(root, "test/defaults/files", file),
    "--truth",
    "class",
    "--json",
  ]);
  const { k, accuracy } = JSON.parse(stdout);
  expect(k).toBe(groups);
  expect(accuracy).toBeGreaterThanOrEqual(least);
  expect(stderr).toMatch(said);
});
