import quickselect from "quickselect";

/** Fewer values than this are as soon sorted as selected from. */
const SORTED = 5000;
/** Values are summed at this exact scale, so that a million of the largest cannot overflow. */
export const SUM_SCALE = 2 ** -20;

/** The values that are not NaN, ascending, as a copy. */
export function sortedValues(values: Float64Array): Float64Array {
  const sorted = values.slice().sort();
  return sorted.subarray(0, sorted.findLastIndex((value) => !Number.isNaN(value)) + 1);
}

/** The quantile of ascending values, between the two nearest as in R and NumPy. */
export function quantile(sorted: Float64Array, share: number): number {
  const place = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below === above ? below : below * (1 - (place % 1)) + above * (place % 1);
}

/** The value that has this place among `values` once they are sorted. It reorders them, and none is NaN. */
export function valueOfRank(values: Float64Array | Float32Array, rank: number): number {
  quickselect(values as unknown as number[], rank);
  return values[rank];
}

/** As `quantile`, of the values that are not NaN, in any order. */
export function quantileOf(values: Float64Array, share: number): number {
  const known = values.includes(Number.NaN) ? values.filter((value) => !Number.isNaN(value)) : values.slice();
  if (known.length < SORTED) return quantile(known.sort(), share);
  const place = share * (known.length - 1);
  valueOfRank(known, Math.floor(place));
  valueOfRank(known.subarray(Math.ceil(place)), 0);
  return quantile(known, share);
}

export function median(values: Float64Array): number {
  return quantileOf(values, 0.5);
}

/** The median absolute deviation, scaled as R's `mad` to equal the standard deviation of normal values. */
export function mad(values: Float64Array): number {
  const middle = median(values);
  return Math.min(Number.MAX_VALUE, 1.4826 * median(values.map((value) => Math.abs(value - middle))));
}

/** Replaces the values by their ranks. Equal values share the mean of theirs. */
export function rankInPlace(values: Float64Array): void {
  const order = Array.from(values.keys()).sort((a, b) => values[a] - values[b]);
  for (let from = 0, to = 1; from < order.length; from = to++) {
    while (to < order.length && values[order[to]] === values[order[from]]) to++;
    for (let at = from; at < to; at++) values[order[at]] = (from + to + 1) / 2;
  }
}

export function sum(values: readonly number[] | Float64Array): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total;
}

export function meanOf(values: readonly number[] | Float64Array): number {
  return sum(values) / values.length;
}

/** `value` to three decimals. */
export function thousandths(value: number): number {
  return Math.round(1000 * value) / 1000;
}

/** Of some counts, in nats. */
export function entropy(counts: readonly number[] | Float64Array): number {
  const total = sum(counts);
  let nats = 0;
  for (const size of counts) if (size > 0) nats -= (size / total) * Math.log(size / total);
  return nats;
}
