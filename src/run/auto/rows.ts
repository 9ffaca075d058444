// From the atoms' clusters to the rows'. Every row of the table has an atom: one that took no part, such as an outlier or
// a row outside a sample, has that of the nearest mean.
import type { Backend } from "../../backend/backend.ts";
import { type AtomMembers, clusterConsensus } from "../../consensus/atoms.ts";
import { condition } from "../../core/condition.ts";
import { pickRows } from "../../core/matrix.ts";
import {
  type Labels,
  labelsOfRows,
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

/** Per atom, its consensus with the strongest of the other clusters. */
function rivalsOf(consensus: Float32Array, clusterOf: Labels, sizes: number[]): number[] {
  return Array.from(clusterOf, (own, atom) => {
    let rival = 0;
    for (let cluster = 0; cluster < sizes.length; cluster++) {
      const weighed = consensus[atom * sizes.length + cluster] * rivalWeight(sizes[cluster], sizes[own]);
      if (cluster !== own && weighed > rival) rival = weighed;
    }
    return rival;
  });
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
  const ofFitted = pointOf.map((point) => ofPoint[point]);
  const atomSizes = new Uint32Array(atoms.graph.volumes.length);
  for (const atom of ofFitted) atomSizes[atom]++;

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
  const judge = (k: number): Answer => {
    const { labels, sizes, clusterOf } = cut(k);
    const consensus = clusterConsensus(ofAtoms, atomSizes, clusterOf, sizes.length);
    const rivals = rivalsOf(consensus, clusterOf, sizes);
    const own = (atom: number): number => consensus[atom * sizes.length + clusterOf[atom]];
    const ofAtom = rivals.map((rival, atom) => (sizes.length > 1 ? confidenceOf(own(atom), rival) : 1));
    const confidence = new Float64Array(table.rows).map((_, row) => ofAtom[atomOf[row]]);
    // An atom's rows differ by their links: one into another cluster counts as that neighbour's consensus, reversed.
    for (let at = 0; isGathered && sizes.length > 1 && at < fitted.length; at++) {
      const [point, label] = [pointOf[at], labels[fitted[at]]];
      let [kept, lost] = [0, 0];
      for (let link = links.starts[point]; link < links.starts[point + 1]; link++) {
        const atom = ofPoint[links.targets[link]];
        kept += links.weights[link] * consensus[atom * sizes.length + label];
        lost += links.weights[link] * (clusterOf[atom] === label ? rivals[atom] : own(atom));
      }
      confidence[fitted[at]] = confidenceOf(kept, lost);
    }
    for (const row of outliers) confidence[row] = 0;
    return { labels, sizes, confidence };
  };
  const answers = new Map<number, Answer>();
  return {
    atomOf,
    labelsAt: (k) => (answers.get(k) ?? cut(k)).labels,
    confidenceAt: (k) => Float32Array.from((answers.get(k) ?? judge(k)).confidence),
    answerAt: (k) => answers.get(k) ?? (answers.set(k, judge(k)).get(k) as Answer),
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
