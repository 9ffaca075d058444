/** A column's summary. Missing values are skipped. */
export interface Moments {
  least: number;
  most: number;
  mean: number;
  /** The standard deviation, with N in the denominator. Exactly 0 for a constant column. */
  deviation: number;
  skewness: number;
}

/** Works on values moved into [0, 1], so that 1e200 does not overflow and 1e9 + 1 keeps its units. */
export function moments(values: Float64Array): Moments {
  let least = Number.POSITIVE_INFINITY;
  let most = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < values.length; row++) {
    if (values[row] < least) least = values[row];
    if (values[row] > most) most = values[row];
  }
  const reach = most / 2 - least / 2;
  if (!(reach > 0))
    return { least, most, mean: least <= most ? least : Number.NaN, deviation: 0, skewness: 0 };
  let sum = 0;
  let terms = 0;
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    sum += (values[row] * 0.5 - least * 0.5) / reach;
    terms++;
  }
  const middle = sum / terms;
  let squares = 0;
  let cubes = 0;
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    const offset = (values[row] * 0.5 - least * 0.5) / reach - middle;
    squares += offset * offset;
    cubes += offset * offset * offset;
  }
  const spread = Math.sqrt(squares / terms);
  const mean = (least / 2 + middle * reach) * 2;
  return { least, most, mean, deviation: reach * (2 * spread), skewness: cubes / terms / spread ** 3 };
}
