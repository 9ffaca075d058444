// The CPU back end's kernels. A function that loops for long is called many times, or calls one that is:
// V8 optimises a WebAssembly function only for its next call.
//
// A *run* is `count` partitions of `length` labels, one after another.
export { release, reserve } from "../common/heap";
export { agreeWithEarlier, prepareAgreement } from "./adjusted-rand";
export { openBand, packPartitions } from "./band";
export { addClusterCounts } from "./cluster-counts";
export { setPartitions } from "./contingency";
export { countSeen, countStrip } from "./count-band";
export { numberLeaves, sortBy, startSort } from "./distinct";
export { addToHistogram, sumBins } from "./histogram";
export { lloyd, prepareLloyd } from "./lloyd";
export { lloydPairwise, makeCells, preparePairwise } from "./lloyd-pairwise";
export { cutRows, keepForest, unpackEdges } from "./merges";
export { addPartitions, growTree, startPrim } from "./prim";
export { measureRows, nearestOther } from "./row-distances";
export { BLOCK_TILES, prepareSpanning, spanBlocks } from "./spanning";
export { STRIP_TILES } from "./strip";
export { prepareCounts } from "./tile-counts";
