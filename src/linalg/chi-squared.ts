import erfc from "@stdlib/math-base-special-erfc";

/**
 * The chance that a chi-squared variable exceeds `statistic`. With whole degrees of freedom that is a finite sum, which
 * spares the web page an incomplete gamma function of 25 kB.
 */
export function chiSquaredTail(statistic: number, freedom: number): number {
  const half = statistic / 2;
  if (!(half > 0)) return 1;
  const isOdd = freedom % 2 === 1;
  let tail = isOdd ? erfc(Math.sqrt(half)) : 0;
  // The logarithm of half^power · e^−half / Γ(power + 1).
  let term = isOdd ? Math.log((4 * half) / Math.PI) / 2 - half : -half;
  for (let power = isOdd ? 0.5 : 0; power < freedom / 2; power++) {
    tail += Math.exp(term);
    term += Math.log(half / (power + 1));
  }
  return Math.min(1, tail);
}
