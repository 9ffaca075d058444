// The kernels on points: nearest neighbours, consensus for new rows, and projection. All numbers are 32 bits wide.
export { release, reserve } from "../common/heap";
export { prepareSearch, setCell, visitCell } from "./cells";
export { locate, locateMany } from "./locate";
export { project } from "./project";
export { sumShares } from "./shares";
