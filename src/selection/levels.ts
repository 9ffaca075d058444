// From the atoms' consensus to the levels. It is one task, so that a worker can do it.

import { triangleAt } from "../consensus/atoms.ts";
import { LIMITS } from "../core/limits.ts";
import type { Atoms } from "../graph/atoms.ts";
import { squaredDistance } from "../linalg/neighbours.ts";
import { type Background, findBackground } from "./background.ts";
import { type Border, Borders } from "./borders.ts";
import {
  type Branch,
  type Cluster,
  cutsOf,
  type Distance,
  growTree,
  labelAtoms,
  labelBranches,
  splitWhere,
  splitWhile,
} from "./branches.ts";
import type { Score, Separation } from "./choice.ts";
import { type Joined, joinInTurn, type Strength } from "./join.ts";
import { polish } from "./polish.ts";
import { type Root, structureOf, testRoot } from "./root.ts";
import { bestOf, scoreCuts } from "./score.ts";
import type { Ties } from "./ties.ts";
import { RULES, TUNING } from "./tuning.ts";

/** Nested cuts of the atoms. The cut at k + 1 takes cluster k out of cluster `parents[k]`. */
export interface Hierarchy {
  /** Per atom, its cluster in the finest cut. */
  leaves: Uint16Array;
  parents: number[];
}

export interface Levels extends Hierarchy {
  /** The levels' values of k, rising, and the one that is the answer unless another is asked for. */
  ks: number[];
  main: number;
  separation: Separation;
  scores: Score[];
  root: Root;
  background: Background;
}

export interface LevelsInput {
  atoms: Omit<Atoms, "links">;
  /** Of every two atoms, as `atomConsensus` gives it. */
  consensus: Float64Array;
  ties: Ties;
  allowance: Root["allowance"];
  /** The hierarchy has this many cuts if it can, and no level has more clusters than `most`. */
  cuts: number;
  most: number;
  seed: number;
}

/** Per atom, its cluster in the cut at `k`. */
export function cutAt({ leaves, parents }: Hierarchy, k: number): Uint16Array {
  const clusters: number[] = [];
  for (const [leaf, parent] of parents.entries()) clusters.push(leaf < k ? leaf : clusters[parent]);
  return leaves.map((leaf) => clusters[leaf]);
}

/** Joins until every border has some `margin` left, or two clusters are. */
function joinSlices(borders: Borders, pieces: Branch[], margin: Strength): Joined {
  let last: Joined = { clusters: pieces.map((piece) => [piece]), borders: [], weakest: 0 };
  for (last of joinInTurn(borders, pieces, margin)) if (last.weakest >= 0 || !RULES.join) break;
  return last;
}

/** Tells whether a cluster lies within one of those that the atoms' `labels` give. */
function within(labels: Uint16Array): (cluster: Cluster) => boolean {
  return (cluster) => cluster.every(({ atoms }) => labels[atoms[0]] === labels[cluster[0].atoms[0]]);
}

/** The cuts of one tree that holds all the `levels`, the main one first. Above that, clusters are joined by their distance. */
function nestLevels(borders: Borders, apart: Distance, levels: Cluster[][], wanted: number): Branch[][] {
  const { sizes, leastRows } = borders;
  const centres = levels[0].map((cluster) => borders.centreOf(cluster));
  const gaps = centres.map((centre) => centres.map((other) => Math.sqrt(squaredDistance(centre, other))));
  const follows = polish(borders, levels[0], centres);
  const labels = levels.map(labelAtoms).map((own) => follows.map((atom) => own[atom]));
  const distance: Distance = (a, b) => {
    let level = 0;
    while (level < labels.length && labels[level][a] === labels[level][b]) level++;
    return 2 * (labels.length - level) + (level > 0 ? apart(a, b) : gaps[labels[0][a]][labels[0][b]]);
  };
  const most = Math.min(LIMITS.clusters, Math.max(wanted, levels[levels.length - 1].length + 1));
  const cuts = cutsOf([growTree([...sizes.keys()], sizes, distance, leastRows)], most);
  // Where more cuts are asked for than there are branches, smaller ones will do.
  for (let least = leastRows - 1; cuts.length < wanted && least > 0; least--) {
    const regrown = cuts[cuts.length - 1].map(({ atoms }) => growTree(atoms, sizes, apart, least));
    cuts.push(...cutsOf(regrown, wanted).slice(1));
  }
  return cuts;
}

/** The values of k below `k` at which the silhouette has a peak that is worth a level, the highest first. */
function coarserPeaks(scores: Score[], k: number): number[] {
  const { share, span, fewer } = TUNING.coarser;
  const least = share * (scores[k - 2]?.silhouette ?? Math.max(...scores.map((cut) => cut.silhouette)));
  // Of equal silhouettes, the first counts.
  const isPeak = (cut: Score): boolean =>
    scores.every(
      (other) =>
        other.silhouette < cut.silhouette ||
        (other.silhouette === cut.silhouette && other.k >= cut.k) ||
        other.k < cut.k / span ||
        other.k > Math.max(cut.k + 1, Math.min(k - 1, cut.k * span)),
    );
  return scores
    .filter((cut) => cut.k * fewer <= k && cut.silhouette > least && isPeak(cut))
    .sort((a, b) => b.silhouette - a.silhouette)
    .map((cut) => cut.k);
}

/** From 0 to 1, how far the best cut's silhouette is beyond what slices of one population have. */
function tightnessOf(scores: Score[]): number {
  const [low, high] = TUNING.chance.silhouettes;
  const silhouette = scores.length > 0 ? bestOf(scores, ({ score }) => score).silhouette : 0;
  return Math.min(1, Math.max(0, (silhouette - low) / (high - low)));
}

export function findLevels({
  atoms,
  consensus,
  ties,
  allowance,
  cuts: wanted,
  most,
  seed,
}: LevelsInput): Levels {
  const borders = new Borders(atoms, ties, seed);
  const { sizes, leastRows } = borders;
  const { bars, chance, score } = TUNING;
  const apart: Distance = (a, b) => Math.max(0, 1 - consensus[triangleAt(a, b)]);

  // The consensus tree, and the scores of its cuts.
  const top = growTree([...sizes.keys()], sizes, apart, leastRows);
  const cuts = cutsOf([top], Math.min(score.cuts, Math.max(2, top.rows / 3))).slice(1);
  const scores = scoreCuts(atoms, cuts);
  const cutWith = (value: (cut: Score) => number): Uint16Array =>
    labelBranches(cuts.length > 0 ? cuts[scores.indexOf(bestOf(scores, value))] : [top]);
  // The fewer the dimensions, the wider the gaps that chance leaves, and that the tree draws its borders through.
  const tightness = tightnessOf(scores);
  const byChance = chance.weight * Math.min(atoms.growth - 1, chance.most);

  const isApart = RULES.apart && scores.length > 0 && bestOf(scores, (cut) => cut.score).leak === 0;

  // Branch by branch: a level takes a cut's borders and every deep valley, and then joins what too little parts.
  // A fork of the cut with over `trusted` rows must show evidence first: to slice it and join it again would take long.
  let pieces = [top];
  const decide = (above: Cluster[], cut: Uint16Array, border: number, trusted: number): Joined => {
    // A tight cut's own borders are not chance's, but those within its clusters may be.
    const [split, raised] =
      above.length === 1 ? [bars.split, byChance * (1 - tightness)] : [bars.finerSplit, byChance];
    const [isAbove, isInCut] = [labelAtoms(above), cut].map(within);
    const isCut = (fork: Branch): boolean =>
      !isInCut(fork.parts) && (fork.rows <= trusted || (borders.within(fork)?.evidence ?? 0) > border);
    // Within clusters that lie wholly apart, large parts that only thin out between them are left to a finer level.
    const excess = ({ depth, sides }: Border): number =>
      depth -
      (above.length === 1 && isApart && sides[0].length >= TUNING.sealed.rows ? bars.splitApart : split);
    const isDeep = (fork: Branch, valley = borders.within(fork)): boolean =>
      RULES.split &&
      valley !== null &&
      excess(valley) > 0 &&
      !(RULES.even && above.length === 1 && borders.isEven(fork));
    pieces = pieces
      .flatMap((piece) => splitWhile(piece, isCut))
      .flatMap((piece) => splitWhere(piece, (fork) => isDeep(fork)));
    return joinSlices(borders, pieces, (own, joined) => {
      if (!isAbove(joined)) return 0;
      return isInCut(joined) ? excess(own) : Math.max(own.depth - split, own.evidence - border - raised);
    });
  };
  const main = decide(
    [[top]],
    cutWith((cut) => cut.score),
    bars.border,
    top.rows,
  );
  const root = testRoot(borders, pieces, tightness, allowance);
  const inValleys = (level: Joined): boolean => level.borders.every(({ depth }) => depth > bars.clear);
  const isClear = inValleys(main);
  const decided = [main];
  const refine = (value: (cut: Score) => number, border: number, trusted: number): void => {
    decided.push(decide(decided[decided.length - 1].clusters, cutWith(value), border, trusted));
  };
  // One population has no levels, and its cuts are the consensus tree's own.
  const hasLevels = structureOf(root)?.found !== false;
  for (const weight of hasLevels ? score.finerModularity : []) {
    // Beside clear clusters, slices are not offered.
    const [border, trusted] = isClear ? [bars.finerWithinClear, 0] : [bars.finerBorder, TUNING.tested.larger];
    refine(({ silhouette, modularity }) => silhouette + weight * modularity, border, trusted);
  }
  // Where clusters shade into each other, no one k is right. So the best of the much finer cuts is tried too.
  const finest = decided[decided.length - 1];
  const isFiner = (cut: Score): boolean => cut.k > score.finest * finest.clusters.length;
  if (hasLevels && RULES.finest && !inValleys(finest) && scores.some(isFiner))
    refine((cut) => (isFiner(cut) ? cut.score : Number.NEGATIVE_INFINITY), 0, TUNING.tested.larger);
  const levels = hasLevels ? decided.map(({ clusters }) => clusters) : [[[top]]];

  // One hierarchy holds them all, and its best coarser cuts are levels too.
  const nested = nestLevels(borders, apart, levels, wanted);
  const all = scoreCuts(atoms, nested.slice(1, score.cuts));
  const [k, ...finer] = new Set(levels.map(({ length }) => Math.min(most, length)));
  const ks = [k, ...finer, ...coarserPeaks(all, k)].slice(0, LIMITS.levels);
  const separation = isClear && finer.length === 0 ? "valley" : main.weakest >= 0 ? "thinning" : "slice";
  return {
    leaves: labelBranches(nested[nested.length - 1]),
    parents: nested.map((cut, at) => labelBranches(nested[Math.max(0, at - 1)])[cut[at].atoms[0]]),
    ks: ks.filter((each) => each > 1).sort((a, b) => a - b),
    main: k,
    separation: k < levels[0].length ? "hides" : separation,
    scores: all,
    root,
    background: findBackground(atoms, labelAtoms(levels[0]), levels[0].length),
  };
}
