// *Background* is rows that lie thinly between the clusters, and belong to none.
import type { Atoms } from "../graph/atoms.ts";
import { distanceAt, squaredDistance } from "../linalg/neighbours.ts";
import { groupMeans } from "../linalg/points.ts";
import { quantileOf } from "../linalg/statistics.ts";
import { TUNING } from "./tuning.ts";

/** Of a thin cluster, about this many points show where it lies. */
const PROBES = 1000;
/** A smaller core has no edge to lie outside of. */
const LEAST_CORE = 20;

export interface Background {
  points: number[];
  /** Whether it had been taken for a cluster. */
  wasCluster: boolean;
}

/** `labels` has each atom's cluster, of `k`. */
export function findBackground(
  { points, columns, reaches, atomOf }: Pick<Atoms, "points" | "columns" | "reaches" | "atomOf">,
  labels: Uint16Array,
  k: number,
): Background {
  const { thinner, margins, way, halo, denser } = TUNING.background;
  const pointAt = (all: Float32Array, at: number): Float32Array =>
    all.subarray(at * columns, (at + 1) * columns);
  const roots = (own: number[], value: (point: number) => number): Float64Array => {
    const values = new Float64Array(own.length);
    for (let at = 0; at < own.length; at++) values[at] = Math.sqrt(value(own[at]));
    return values;
  };
  const pointsOf = Array.from({ length: k }, (): number[] => []);
  for (let point = 0; point < atomOf.length; point++) pointsOf[labels[atomOf[point]]].push(point);

  // A cluster's *core* is its points that are not much thinner than its densest quarter.
  const spacings = pointsOf.map((own) =>
    quantileOf(
      roots(own, (point) => reaches[point]),
      0.25,
    ),
  );
  const coreOf = atomOf.map((atom, point) =>
    Math.sqrt(reaches[point]) > thinner * spacings[labels[atom]] ? k : labels[atom],
  );
  const { means } = groupMeans({ points, columns }, coreOf, k);
  const centres = pointsOf.map((_, at) => pointAt(means, at));
  const clusters = pointsOf.map((own, at) => {
    const centre = centres[at];
    const squareTo = (point: number): number => distanceAt(points, point * columns, centre);
    const core = roots(
      own.filter((point) => coreOf[point] === at),
      squareTo,
    );
    const [middle, radius] = [0.5, 0.9].map((share) => quantileOf(core, share));
    // A few rows say little of how far their cluster extends.
    const margin =
      core.length < LEAST_CORE
        ? Number.POSITIVE_INFINITY
        : margins * (1 + margins / Math.sqrt(core.length)) * (radius - middle);
    const next = Math.min(
      ...centres.map((other) =>
        other === centre ? Number.POSITIVE_INFINITY : squaredDistance(centre, other),
      ),
    );
    const edge = Math.max(middle + margin, way * Math.sqrt(next));
    const outside = own.filter((point) => coreOf[point] === k && squareTo(point) > edge ** 2);
    return { own, centre, spacing: spacings[at], radius, outside };
  });

  const halos = roots(
    clusters.flatMap(({ outside }) => outside),
    (point) => reaches[point],
  );
  const haloReach = halos.length > halo * atomOf.length ? quantileOf(halos, 0.5) : Number.POSITIVE_INFINITY;
  const liesBetween = ({ own, centre, spacing, radius }: (typeof clusters)[number]): boolean => {
    const covered = clusters.filter(
      (other) => spacing > thinner * other.spacing && squaredDistance(centre, other.centre) < radius ** 2,
    );
    // Around denser clusters it may be a ring or a shell. Background also lies halfway between them.
    const probes = own.filter((_, at) => at % Math.ceil(own.length / PROBES) === 0);
    return covered.slice(1).some((other, at) => {
      const halfway = other.centre.map((value, column) => (value + covered[at].centre[column]) / 2);
      return probes.some((point) => squaredDistance(pointAt(points, point), halfway) < spacing ** 2);
    });
  };
  const found = clusters.map((cluster) => {
    const outside = new Set(cluster.outside);
    const isThin = (point: number): boolean =>
      outside.has(point) || denser * Math.sqrt(reaches[point]) > haloReach;
    // A real cluster's stray may share an atom with background.
    const isNoDenser = (point: number): boolean => thinner * Math.sqrt(reaches[point]) > cluster.spacing;
    return cluster.own.filter(liesBetween(cluster) ? isNoDenser : isThin);
  });
  return {
    points: found.flat(),
    wasCluster: found.some(({ length }, at) => 2 * length > clusters[at].own.length),
  };
}
