// The kernels on graphs. Node i's links are the places `starts[i]` to `starts[i + 1] − 1` of `targets`, as u32, and of
// `weights`, as f64. Most take a run of nodes at a call, since a call that has begun is never replaced by faster code.
export { release, reserve, reserveRaw } from "../common/heap";
export {
  contractGroups,
  moveNodes,
  prepareContraction,
  prepareMoves,
  renumber,
  useGraph,
} from "./communities";
export { linkLists, placeLinks } from "./links";
