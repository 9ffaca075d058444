// The adjusted Rand indices between all pairs of a group's partitions.
import { fromSquares } from "../common/from-squares";
import { reserve } from "../common/heap";
import { prepareContingency, squaredCells } from "./contingency";

let squares: usize = 0; // per partition, f64: the sum of squared cells with the one at hand
let ownSquares: usize = 0; // and with itself

/** `weights` holds, as u32, how many rows each of the `leaves` stands for. */
export function prepareAgreement(partitions: usize, leaves: usize, weights: usize): void {
  prepareContingency(partitions, leaves, weights);
  squares = reserve((partitions + 16) << 3);
  ownSquares = reserve(partitions << 3);
}

/** The sum of a partition's adjusted Rand indices with the earlier ones. Call in order. */
export function agreeWithEarlier(partition: usize, rows: f64): f64 {
  squaredCells(partition, squares);
  const first = load<f64>(squares + (partition << 3));
  store<f64>(ownSquares + (partition << 3), first);
  let sum: f64 = 0;
  for (let at: usize = 0; at < partition << 3; at += 8) {
    sum += inline.always(fromSquares(load<f64>(squares + at), first, load<f64>(ownSquares + at), rows));
  }
  return sum;
}
