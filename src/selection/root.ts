// Whether a table holds clusters at all: the test for a valley, put to the border that resists joining longest.
import type { Border, Borders } from "./borders.ts";
import type { Branch } from "./branches.ts";
import type { Structure } from "./choice.ts";
import { joinInTurn } from "./join.ts";
import { TUNING } from "./tuning.ts";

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

export function testRoot(borders: Borders, pieces: Branch[], tightness: number, allowance: number): Root {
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
  return { ...root, evidence, allowance };
}

/** Null where the score is within the allowance of the bar: the rows are then too few to tell. */
export function structureOf({ evidence, allowance }: Root): Structure | null {
  const [score, threshold] = [Math.round(100 * evidence) / 100 || 0, TUNING.root.bar];
  if (score > threshold - allowance && score <= threshold + allowance / 2) return null;
  return { found: score > threshold, evidence: [{ test: "valley", score, threshold }] };
}
