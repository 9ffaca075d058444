import type { Matrix } from "../../core/matrix.ts";

/** A typical row must keep this many bits in the fixed-point sums. */
const LEAST_BITS = 16;

/**
 * The largest scale at which no cluster's sum can overflow: it is at most its column's sum of magnitudes. Null where
 * most rows would blur together at that scale.
 */
export function findScale({ data, rows, columns }: Matrix): number | null {
  const totals = new Float64Array(columns);
  const reaches = new Float64Array(rows);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const magnitude = Math.abs(data[at++]);
      totals[column] += magnitude;
      if (magnitude > reaches[row]) reaches[row] = magnitude;
    }
  }
  const scale = 2 ** (62 - Math.ceil(Math.log2(totals.reduce((most, total) => Math.max(most, total), 1))));
  const offCentre = reaches.filter((reach) => reach > 0);
  const blurred = offCentre.filter((reach) => reach * scale < 2 ** LEAST_BITS);
  return blurred.length > offCentre.length / 2 ? null : scale;
}
