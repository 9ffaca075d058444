import type { Labeller } from "../backend/backend.ts";
import type { Conditioning } from "../core/condition.ts";

/** What labels new rows: a labeller, and how rows become its points. */
export interface Classifier extends Labeller {
  conditioning: Conditioning;
  /** The features that points have, ascending: all of them, unless the model would be too large. */
  features: Uint32Array;
  /** A model of version 1 has none. */
  extents?: Extents;
}

/** Per cluster: its mean point, and its rows' distance from that, as a root mean square and at nearly the most. */
export interface Extents {
  means: Float32Array;
  spreads: Float32Array;
  reaches: Float32Array;
}
