// From the atoms' clusters to the rows'. Every row of the table has an atom: one that took no part, such as an outlier or
// a row outside a sample, has that of the nearest mean.

import type { Backend } from "../../backend/backend.ts";
import { type AtomMembers, clusterConsensus } from "../../consensus/atoms.ts";
import { condition } from "../../core/condition.ts";
import { pickRows } from "../../core/matrix.ts";
import { once } from "../../core/once.ts";
import {
  type Labels,
  labelsOfRows,
  lookUp,
  numberBySize,
  rangeGroup,
  sizesOf,
  withoutOutliers,
} from "../../core/partition.ts";
import type { Step } from "../../core/progress.ts";
import { type Atoms, nearestAtoms, settle } from "../../graph/atoms.ts";
import { confidenceOf, rivalWeight } from "../../indices/confidence.ts";
import { groupMeans, heldPoints, pickPoints } from "../../linalg/points.ts";
import type { Answer } from "../../model/confidence.ts";
import { type FittedClassifier, fitClassifier } from "../../model/fit.ts";
import { rowsForCentres } from "../../model/kept-members.ts";
import { cutAt, type Levels } from "../../selection/levels.ts";
import { RULES } from "../../selection/tuning.ts";
import type { Job } from "../job.ts";
import type { Space } from "./space.ts";

interface Clustered {
  job: Job;
  space: Space;
  atoms: Atoms;
  ofAtoms: AtomMembers;
  found: Levels;
  outliers: number[];
}

/** Each function takes the k of a cut. */
export interface Rows {
  atomOf: Uint32Array;
  labelsAt(k: number): Labels;
  confidenceAt(k: number): Float32Array;
  answerAt(k: number): Answer;
  classifierAt(k: number): FittedClassifier;
}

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

export async function labelRows(backend: Backend, clustered: Clustered, step: Step): Promise<Rows> {
  const { job, space, atoms, ofAtoms, found, outliers } = clustered;
  const { table, fitted, data, conditioning } = job;
  const { pointOf, links, means, columns } = atoms;
  const isGathered = atoms.graph.volumes.length < atoms.atomOf.length;
  // Within one population, links draw ragged borders. So its slices are made of the rows nearest to each atom's mean.
  const isSliced = isGathered && found.main === 1;
  let ofPoint = atoms.atomOf;
  if (isSliced) ofPoint = await nearestAtoms(backend, atoms, step.silent());
  else if (isGathered && RULES.settle) ofPoint = settle(atoms, cutAt(found, found.main));
  const ofFitted = lookUp(ofPoint, pointOf);
  const atomSizes = new Uint32Array(atoms.graph.volumes.length);
  for (let at = 0; at < ofFitted.length; at++) atomSizes[ofFitted[at]]++;

  const atomOf = new Uint32Array(table.rows).fill(atomSizes.length);
  for (let at = 0; at < fitted.length; at++) atomOf[fitted[at]] = ofFitted[at];
  const others = rangeGroup(0, table.rows).filter((row) => atomOf[row] === atomSizes.length);
  if (others.length > 0) {
    const points = await space(condition(pickRows(table, others), conditioning), step.part(0, 0.2));
    const { nearest } = await backend.neighbours(
      heldPoints(new Float32Array(points.data), columns),
      means,
      1,
      step.part(0.2, 1),
    );
    for (const [at, row] of others.entries()) atomOf[row] = nearest[at];
  }

  const cut = (k: number) => {
    const { labels, sizes } = numberBySize(labelsOfRows(cutAt(found, k), atomOf));
    const clusterOf = new Uint16Array(atomSizes.length);
    for (let row = 0; row < labels.length; row++) clusterOf[atomOf[row]] = labels[row];
    return { labels, sizes, clusterOf };
  };
  const judge = ({ sizes, clusterOf }: ReturnType<typeof cut>): Float64Array => {
    const confidence = new Float64Array(table.rows).fill(1);
    if (sizes.length > 1) {
      const consensus = clusterConsensus(ofAtoms, atomSizes, clusterOf, sizes.length);
      const [owns, rivals] = ownAndRival(consensus, clusterOf, sizes);
      for (const row of isGathered ? others : atomOf.keys())
        confidence[row] = confidenceOf(owns[atomOf[row]], rivals[atomOf[row]]);
      const ofPoints = isGathered && judgePoints(links, ofPoint, clusterOf, [owns, rivals], consensus);
      for (let at = 0; ofPoints && at < fitted.length; at++) confidence[fitted[at]] = ofPoints[pointOf[at]];
    }
    for (const row of outliers) confidence[row] = 0;
    return confidence;
  };
  /** Most callers want only the answer's confidence, so a level's is measured when it is asked for. */
  const answerAt = (k: number): Answer => {
    const own = cut(k);
    const confidence = once(() => judge(own));
    return {
      labels: own.labels,
      sizes: own.sizes,
      get confidence() {
        return confidence();
      },
    };
  };
  const answers = new Map<number, Answer>();
  return {
    atomOf,
    labelsAt: (k) => (answers.get(k) ?? cut(k)).labels,
    confidenceAt: (k) => Float32Array.from((answers.get(k) ?? answerAt(k)).confidence),
    answerAt: (k) => answers.get(k) ?? (answers.set(k, answerAt(k)).get(k) as Answer),
    classifierAt(asked) {
      const { labels, sizes, clusterOf } = cut(asked);
      const k = sizes.length;
      const all = clusterConsensus(ofAtoms, atomSizes, clusterOf, k);
      const kept = rowsForCentres(clusterOf, k, k > 1 ? undefined : 1);
      const centres = pickPoints(
        groupMeans({ points: data.data, columns: data.columns }, ofFitted, atomSizes.length).means,
        data.columns,
        kept,
      );
      const members = { centres, consensus: pickPoints(all, k, kept) };
      // Outliers are left out, unless a fine cut has a cluster of nothing else.
      const held = sizesOf(withoutOutliers(labels, outliers));
      const apart = new Set(outliers.filter((row) => held[labels[row]] > 0));
      const usual = rangeGroup(0, table.rows).filter((row) => !apart.has(row));
      const isFitted = usual.length === fitted.length && usual.every((row, at) => row === fitted[at]);
      const trained = isFitted ? data : condition(pickRows(table, usual), conditioning);
      const seeds = isSliced && columns === data.columns ? { points: means, clusters: clusterOf } : undefined;
      const own = labelsOfRows(labels, usual);
      return fitClassifier({ data: trained, conditioning, labels: own, k, members, seeds });
    },
  };
}
