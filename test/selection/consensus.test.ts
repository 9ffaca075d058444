import fc from "fast-check";
import { expect, test } from "vitest";
import { atomBand, atomConsensus, clusterConsensus, triangleAt } from "../../src/consensus/atoms.ts";
import { Step } from "../../src/core/progress.ts";
import { Pool } from "../../src/runtime/pool.ts";
import { toPartitions } from "../support/samples.ts";

const ATOMS = 9;
/** Labels of the atoms, in which each of 0, 1 and 2 occurs. */
const anyLabels = fc
  .array(fc.nat(2), { minLength: ATOMS - 3, maxLength: ATOMS - 3 })
  .map((rest) => [0, 1, 2, ...rest]);
const anyKind = fc.array(anyLabels, { minLength: 1, maxLength: 4 });
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

test("each kind of member has half of the say, between atoms and between a row and a cluster's other rows", () =>
  fc.assert(
    fc.asyncProperty(anyKind, anyKind, anyLabels, anyLabels, async (drawn, leiden, clusters, extra) => {
      const members = {
        drawn: toPartitions(drawn),
        leiden: leiden.map((labels) => ({ labels: Uint32Array.from(labels), count: 3 })),
      };
      const together = (a, b) =>
        mean([drawn, leiden].map((kind) => mean(kind.map((labels) => +(labels[a] === labels[b])))));
      const matrix = await atomConsensus(new Pool({ atomBand }, "", 0), members, new Step());
      for (let a = 0; a < ATOMS; a++)
        for (let b = 0; b < ATOMS; b++) expect(matrix[triangleAt(a, b)]).toBeCloseTo(together(a, b), 9);

      const sizes = Uint32Array.from(extra, (more) => 1 + more);
      const rows = [...sizes].flatMap((size, atom) => Array(size).fill(atom));
      const found = clusterConsensus(members, sizes, Uint16Array.from(clusters), 3);
      for (const [row, atom] of rows.entries()) {
        for (const cluster of [0, 1, 2]) {
          const others = rows.filter((other, at) => at !== row && clusters[other] === cluster);
          const expected = others.length > 0 ? mean(others.map((other) => together(atom, other))) : 1;
          expect(found[3 * atom + cluster]).toBeCloseTo(expected, 5);
        }
      }
    }),
    { seed: 1, numRuns: 30 },
  ));
