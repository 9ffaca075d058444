// The rows' labels and confidence at any cut, from their atoms.
import { type AtomMembers, clusterConsensus } from "../../consensus/atoms.ts";
import { once } from "../../core/once.ts";
import { type Labels, labelsOfRows, numberBySize } from "../../core/partition.ts";
import type { Atoms } from "../../graph/atoms.ts";
import { confidenceOf, rivalWeight } from "../../indices/confidence.ts";
import type { Answer } from "../../model/confidence.ts";
import { cutAt, type Hierarchy } from "../../selection/levels.ts";

/** All that they depend on, as plain data. */
export interface Placed {
  hierarchy: Hierarchy;
  ofAtoms: AtomMembers;
  /** Per row of the table its atom, and per atom its fitted rows. */
  atomOf: Uint32Array;
  atomSizes: Uint32Array;
  outliers: number[];
  /** Where atoms hold several points: the fitted rows and their points, and those points' links and atoms. */
  linked: (Pick<Atoms, "pointOf" | "links"> & { fitted: Uint32Array; ofPoint: Uint32Array }) | null;
}

/** An answer, and per atom its cluster. */
export type AtomAnswer = Answer & { clusterOf: Labels };

/** Per atom, its consensus with its own cluster, and with the strongest of the others. */
function ownAndRival(consensus: Float32Array, clusterOf: Labels, sizes: number[]): Float64Array[] {
  const [owns, rivals] = [new Float64Array(clusterOf.length), new Float64Array(clusterOf.length)];
  for (let atom = 0, at = 0; atom < clusterOf.length; atom++) {
    const own = clusterOf[atom];
    for (let cluster = 0; cluster < sizes.length; cluster++, at++) {
      if (cluster === own) owns[atom] = consensus[at];
      else if (consensus[at] > rivals[atom])
        rivals[atom] = Math.max(rivals[atom], consensus[at] * rivalWeight(sizes[cluster], sizes[own]));
    }
  }
  return [owns, rivals];
}

/** Per point, its confidence. An atom's points differ by their links: one into another cluster counts as that neighbour's consensus, reversed. */
function judgePoints(
  { starts, targets, weights }: Atoms["links"],
  atomOf: Uint32Array,
  clusterOf: Labels,
  [owns, rivals]: Float64Array[],
  consensus: Float32Array,
): Float64Array {
  const confidence = new Float64Array(atomOf.length);
  const k = consensus.length / clusterOf.length;
  for (let point = 0, link = 0; point < atomOf.length; point++) {
    const label = clusterOf[atomOf[point]];
    let kept = 0;
    let lost = 0;
    for (const end = starts[point + 1]; link < end; link++) {
      const atom = atomOf[targets[link]];
      const isWithin = clusterOf[atom] === label;
      kept += weights[link] * (isWithin ? owns[atom] : consensus[atom * k + label]);
      lost += weights[link] * (isWithin ? rivals[atom] : owns[atom]);
    }
    confidence[point] = confidenceOf(kept, lost);
  }
  return confidence;
}

function judge(
  { ofAtoms, atomOf, atomSizes, outliers, linked }: Placed,
  clusterOf: Labels,
  sizes: number[],
): Float64Array {
  const confidence = new Float64Array(atomOf.length).fill(1);
  if (sizes.length > 1) {
    const consensus = clusterConsensus(ofAtoms, atomSizes, clusterOf, sizes.length);
    const [owns, rivals] = ownAndRival(consensus, clusterOf, sizes);
    const ofAtom = owns.map((own, atom) => confidenceOf(own, rivals[atom]));
    for (let row = 0; row < atomOf.length; row++) confidence[row] = ofAtom[atomOf[row]];
    if (linked) {
      const { fitted, pointOf, links, ofPoint } = linked;
      const ofPoints = judgePoints(links, ofPoint, clusterOf, [owns, rivals], consensus);
      for (let at = 0; at < fitted.length; at++) confidence[fitted[at]] = ofPoints[pointOf[at]];
    }
  }
  for (const row of outliers) confidence[row] = 0;
  return confidence;
}

/** The cut at `k`. Most callers want only its labels, so its confidence is measured when it is first read. */
export function answerAt(placed: Placed, k: number): AtomAnswer {
  const { hierarchy, atomOf, atomSizes } = placed;
  const { labels, sizes } = numberBySize(labelsOfRows(cutAt(hierarchy, k), atomOf));
  const clusterOf = new Uint16Array(atomSizes.length);
  for (let row = 0; row < labels.length; row++) clusterOf[atomOf[row]] = labels[row];
  const confidence = once(() => judge(placed, clusterOf, sizes));
  return {
    labels,
    sizes,
    clusterOf,
    get confidence() {
      return confidence();
    },
  };
}

/** Per k from 2 to `kMax`. */
export function confidencesOf(placed: Placed, kMax: number): Float32Array[] {
  return Array.from({ length: kMax - 1 }, (_, at) => new Float32Array(answerAt(placed, at + 2).confidence));
}
