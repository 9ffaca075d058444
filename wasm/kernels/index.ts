// The CPU back end's kernels. A function that loops for long is called many times, or calls one that is:
// V8 optimises a WebAssembly function only for its next call.
//
// A *run* is `count` partitions of `length` labels, one after another.
export { release, reserve } from "../common/heap";
export { agreeWithEarlier, prepareAgreement } from "./adjusted-rand";
export { openBand, packPartitions } from "./band";
export { addClusterCounts } from "./cluster-counts";
export { agreeWhereSeen, setPartitions } from "./contingency";
export { countSeen, countTogether, storeDistances, tallyTile } from "./count-seen";
export { numberLeaves, sortBy, startSort } from "./distinct";
export { addToHistogram, sumBins } from "./histogram";
export { lloyd, prepareLloyd } from "./lloyd";
export { keepRows, lloydPairwise, makeCells, preparePairwise } from "./lloyd-pairwise";
export { moveTerms } from "./medoids";
export { cutRows, keepForest, unpackEdges } from "./merges";
export { addPartitions, growTree, startPrim } from "./prim";
export { measureRows, measureTriangle, nearestOther } from "./row-distances";
export { addSeenPartition, growSeenTree, startSeenPrim } from "./seen-prim";
export { BLOCK_TILES, prepareSpanning, spanBlocks } from "./spanning";
export { STRIP_TILES } from "./strip";
export { copySubset, spreadLabels } from "./subset";
export { prepareCounts } from "./tile-counts";
