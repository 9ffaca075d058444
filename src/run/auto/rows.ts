// From the atoms' clusters to the rows'. Every row of the table has an atom: one that took no part, such as an outlier or
// a row outside a sample, has that of the nearest mean.

import type { Backend } from "../../backend/backend.ts";
import { type AtomMembers, clusterConsensus } from "../../consensus/atoms.ts";
import { condition } from "../../core/condition.ts";
import { pickRows } from "../../core/matrix.ts";
import { labelsOfRows, lookUp, rangeGroup, sizesOf } from "../../core/partition.ts";
import type { Step } from "../../core/progress.ts";
import { type Atoms, nearestAtoms, settle } from "../../graph/atoms.ts";
import { groupMeans, heldPoints, pickPoints } from "../../linalg/points.ts";
import { type FittedClassifier, fitClassifier } from "../../model/fit.ts";
import { rowsForCentres } from "../../model/kept-members.ts";
import { repeatedRows, usualRows } from "../../model/training-rows.ts";
import { cutAt, type Levels } from "../../selection/levels.ts";
import { RULES } from "../../selection/tuning.ts";
import type { Job } from "../job.ts";
import type { AtomAnswer, Placed } from "./answers.ts";
import type { Space } from "./space.ts";

interface Clustered {
  job: Job;
  space: Space;
  atoms: Atoms;
  ofAtoms: AtomMembers;
  found: Levels;
  outliers: number[];
}

export interface Rows {
  placed: Placed;
  classifierOf(answer: AtomAnswer): FittedClassifier;
}

export async function placeRows(backend: Backend, clustered: Clustered, step: Step): Promise<Rows> {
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

  const hierarchy = { leaves: found.leaves, parents: found.parents };
  const linked = isGathered ? { fitted, pointOf, links, ofPoint } : null;
  return {
    placed: { hierarchy, ofAtoms, atomOf, atomSizes, outliers, linked },
    classifierOf({ labels, sizes, clusterOf }) {
      const k = sizes.length;
      const all = clusterConsensus(ofAtoms, atomSizes, clusterOf, k);
      const kept = rowsForCentres(clusterOf, k, k > 1 ? undefined : 1);
      const centres = pickPoints(
        groupMeans({ points: data.data, columns: data.columns }, ofFitted, atomSizes.length).means,
        data.columns,
        kept,
      );
      const members = {
        centres,
        sizes: kept.map((atom) => atomSizes[atom]),
        consensus: pickPoints(all, k, kept),
      };
      const usual = usualRows(labels, outliers);
      const rows = repeatedRows(usual, table.rows);
      const isFitted = rows.length === fitted.length && rows.every((row, at) => row === fitted[at]);
      const trained = isFitted ? data : condition(pickRows(table, rows), conditioning);
      const seeds =
        isSliced && columns === data.columns
          ? { points: means, sizes: sizesOf(atoms.atomOf), clusters: clusterOf }
          : undefined;
      const own = labelsOfRows(labels, rows);
      return fitClassifier({
        data: trained,
        conditioning,
        labels: own,
        k,
        members,
        seeds,
        ...(rows !== usual && { usual }),
      });
    },
  };
}
