// Whether a table holds clusters at all: the test for a valley, put to the border that resists joining longest.
import type { Matrix } from "../core/matrix.ts";
import { squaredDistance } from "../linalg/neighbours.ts";
import { principalAxes, scoresOn } from "../linalg/pca.ts";
import { sum } from "../linalg/statistics.ts";
import { dot, rowsOf } from "../linalg/vectors.ts";
import type { Border, Borders } from "./borders.ts";
import type { Branch } from "./branches.ts";
import type { Structure } from "./choice.ts";
import { joinInTurn } from "./join.ts";
import { RULES, TUNING } from "./tuning.ts";

/** Evidence this far above the bar needs no more. */
const BEYOND_DOUBT = 3;
/** The borders that are kept for a second look. */
const KEPT_BORDERS = 3;

export interface Root {
  /** The evidence of the weakest border, at the stage of the joining where that is highest. */
  evidence: number;
  /** The strongest borders of that stage. */
  borders: Border[];
  /** What a short table is forgiven. */
  allowance: number;
}

/** The logarithm of how many times more the first principal component holds than it could among independent columns. */
function dependenceOf(matrix: Matrix): number {
  const axes = principalAxes(matrix, 1);
  const { data: scores } = scoresOn(matrix, axes);
  const total = sum(rowsOf(matrix).map((row) => squaredDistance(row, axes.centre)));
  // The edge of Marchenko and Pastur's law.
  const edge = (1 + Math.sqrt(matrix.columns / matrix.rows)) ** 2 / matrix.columns;
  return Math.log(dot(scores, scores) / (edge * total));
}

function allowanceOf(borders: Borders): number {
  const { rows, weight, dependence } = TUNING.fewRows;
  if (!RULES.fewRows || borders.sizes.reduce((a, b) => a + b) >= rows) return 0;
  const counted = borders.points.flatMap((own) => [...own]);
  const shared = Math.max(0, dependenceOf(borders.valuesOf(counted)));
  return Math.log(rows / counted.length) * (weight + dependence * shared);
}

export function testRoot(borders: Borders, pieces: Branch[], tightness: number): Root {
  const root: Root = { evidence: Number.NEGATIVE_INFINITY, borders: [], allowance: 0 };
  for (const stage of joinInTurn(borders, pieces, (border) => border.evidence)) {
    // Chance seldom leaves many valleys at once, between clusters that are tight.
    const evidence = stage.weakest + tightness * TUNING.root.many * Math.log(stage.clusters.length / 2);
    // Any two combinations of answers lie apart once the rows between them are left out.
    if (evidence <= root.evidence || (borders.ties.areAnswers && stage.clusters.length > 2)) continue;
    [root.evidence, root.borders] = [evidence, stage.borders.slice(-KEPT_BORDERS).reverse()];
    if (root.evidence > TUNING.root.bar + BEYOND_DOUBT) return root;
  }
  const evidence = Number.isFinite(root.evidence) ? root.evidence : 0;
  return { ...root, evidence, allowance: allowanceOf(borders) };
}

/** Null where the score is within the allowance of the bar: the rows are then too few to tell. */
export function structureOf({ evidence, allowance }: Root): Structure | null {
  const [score, threshold] = [Math.round(100 * evidence) / 100 || 0, TUNING.root.bar];
  if (score > threshold - allowance && score <= threshold + allowance / 2) return null;
  return { found: score > threshold, evidence: [{ test: "valley", score, threshold }] };
}
