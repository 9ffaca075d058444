export { release, reserve } from "../common/heap";
export { cheapestClasses } from "./naive-bayes";
export {
  boxCount,
  boxLabels,
  boxSides,
  lastBoxSquare,
  learn,
  loadBoxes,
  nearestBox,
  startLearning,
} from "./nnge";
export { farthest, foundRows, foundSquares, nearest, nearestAlong, startSearching } from "./search";
export { buildTree, rowInPlace, tagNodes } from "./tree";
