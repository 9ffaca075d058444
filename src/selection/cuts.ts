// The default method's labels at every k, and their scores. It is one task, so that a worker can do it.
import { numberBySize } from "../core/partition.ts";
import type { Neighbourhoods } from "../graph/neighbourhoods.ts";
import type { Score } from "./choice.ts";
import { type Hierarchy, settledLabelsAt } from "./hierarchy.ts";
import { scoreCuts } from "./score.ts";

/** The silhouette from which clusters lie far apart. */
const DISTANT = 0.7;
/** A piece with this share of the rows is large. */
const LARGE_SHARE = 0.1;
/** Among more pieces than this, members have too few centres to waste on slices. */
const FEW_PIECES = 4;

/**
 * The graph's separate pieces as labels, if they are all large or lie far apart. The tree can lack this cut: members
 * that see the features slice a ring, and slice a large cluster more often than they isolate a tiny one beside it.
 */
function piecesAsCut(neighbourhoods: Neighbourhoods, kMax: number): Uint8Array | null {
  const { pieces, pieceOf, nearest } = neighbourhoods;
  if (pieces < 2 || pieces > Math.min(kMax, FEW_PIECES)) return null;
  const { labels, sizes } = numberBySize(nearest.map((landmark) => pieceOf[landmark]));
  const areLarge = sizes[pieces - 1] >= LARGE_SHARE * labels.length;
  return areLarge || scoreCuts(neighbourhoods, [labels])[0].silhouette >= DISTANT ? labels : null;
}

export function cutAndScore({
  hierarchy,
  neighbourhoods,
  kMax,
}: {
  hierarchy: Hierarchy;
  neighbourhoods: Neighbourhoods;
  kMax: number;
}): { labelsByK: Uint8Array[]; scores: Score[] } {
  const labelsByK = Array.from({ length: kMax - 1 }, (_, at) => settledLabelsAt(hierarchy, at + 2));
  const apart = piecesAsCut(neighbourhoods, kMax);
  if (apart) labelsByK[neighbourhoods.pieces - 2] = apart;
  // A forced split parts only strays, so it is an answer only where there is no other.
  const candidates = labelsByK.slice(0, Math.max(1, hierarchy.splits.filter(({ forced }) => !forced).length));
  return { labelsByK, scores: scoreCuts(neighbourhoods, candidates) };
}
