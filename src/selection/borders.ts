// Puts the border between two clusters of atoms to the test for a valley.

import { toCells } from "../backend/cells.ts";
import type { Matrix } from "../core/matrix.ts";
import { rangeGroup } from "../core/partition.ts";
import { Random } from "../core/random.ts";
import type { Atoms } from "../graph/atoms.ts";
import { squaredDistance } from "../linalg/neighbours.ts";
import { meanOf, median } from "../linalg/statistics.ts";
import { combine, rowsOf } from "../linalg/vectors.ts";
import { atomsIn, type Branch, type Cluster, cutsOf, rowsIn, setLabels } from "./branches.ts";
import { placeBent } from "./curves.ts";
import { repeatsCount, type Ties } from "./ties.ts";
import { RULES, TUNING } from "./tuning.ts";
import { measureValley, placeStraight, type Valley } from "./valley.ts";

/** A border's valley, and the points of each side that showed it. */
export interface Border extends Valley {
  sides: number[][];
}

export class Borders {
  readonly atoms: Omit<Atoms, "links">;
  /** Per atom, the points of its rows that count. */
  readonly points: Uint32Array[];
  readonly ties: Ties;
  readonly sizes: Uint32Array;
  /** The fewest of those rows in a branch. */
  readonly leastRows: number;
  readonly means: Float64Array[];
  /** Links say little of density where most rows are repeats. */
  readonly #linksTell: boolean;
  /** Whether neighbours reach across any step between recorded values, so that gaps and bends are real. */
  readonly #isSmooth: boolean;
  readonly #random: Random;
  readonly #tested = new Map<string, Border>();
  readonly #forks = new Map<Branch, Border | null>();
  readonly #centres = new Map<Branch, Float64Array>();

  constructor(atoms: Omit<Atoms, "links">, ties: Ties, seed: number) {
    const { pointOf, atomOf, means, columns, graph } = atoms;
    this.atoms = atoms;
    this.#random = new Random(seed, "borders");
    this.ties = ties;
    const hasRepeats = repeatsCount(ties, pointOf.length);
    this.#linksTell = !hasRepeats || atomOf.length > pointOf.length / 2;
    const reach = Math.sqrt(median(Float64Array.from(atoms.reaches)));
    this.#isSmooth = Math.max(...ties.steps) < reach;
    const { members, starts } = toCells(
      hasRepeats ? pointOf : rangeGroup(0, atomOf.length),
      atomOf,
      1,
      graph.volumes.length,
    );
    this.points = Array.from(graph.volumes, (_, atom) => members.subarray(starts[atom], starts[atom + 1]));
    this.sizes = Uint32Array.from(this.points, ({ length }) => length);
    this.leastRows = TUNING.branchRows(this.sizes.reduce((sum, size) => sum + size));
    this.means = rowsOf({ data: Float64Array.from(means), rows: this.sizes.length, columns });
  }

  #valuesOf(points: ArrayLike<number>): Matrix {
    const { points: all, columns } = this.atoms;
    const data = new Float64Array(points.length * columns);
    for (let at = 0, to = 0; at < points.length; at++)
      for (let from = points[at] * columns, end = from + columns; from < end; from++) data[to++] = all[from];
    return { data, rows: points.length, columns };
  }

  centreOf(cluster: Cluster): Float64Array {
    const rows = rowsIn(cluster);
    const centres = cluster.map((branch) => {
      const { atoms } = branch;
      const centre =
        this.#centres.get(branch) ??
        combine(
          atoms.map((atom) => this.means[atom]),
          (_, at) => this.sizes[atoms[at]] / branch.rows,
        );
      this.#centres.set(branch, centre);
      return centre;
    });
    return combine(centres, (_, at) => cluster[at].rows / rows);
  }

  /** The border between a fork's parts; null if so many links leave the smaller that it is plainly a slice. */
  within(fork: Branch): Border | null {
    if (this.#forks.has(fork)) return this.#forks.get(fork) as Border | null;
    const [first, second] = fork.parts.map((part) => [part]);
    const { crossing, leaving, volume } = this.#links([first, second].sort((a, b) => rowsIn(a) - rowsIn(b)));
    const { across, out } = TUNING.slice;
    const isSlice = this.#linksTell && (crossing >= across * volume || leaving >= out * volume);
    const border = isSlice ? null : this.between(first, second);
    this.#forks.set(fork, border);
    return border;
  }

  /** Whether a fork's parts are cut about as easily as it is, as the stretches of a curve are, whatever a line shows. */
  isEven({ parts }: Branch): boolean {
    const { rows: least, forks, share } = TUNING.even;
    if (parts.some(({ rows }) => rows < least)) return false;
    const crossing = (sides: Branch[]): number => this.#links(sides.map((side) => [side])).crossing;
    const cuts = cutsOf(parts, 2 + forks, ({ rows }) => rows);
    const below = cuts
      .slice(1)
      .map((cut, at) => cuts[at].find((branch) => !cut.includes(branch))?.parts ?? []);
    return (
      this.#linksTell && below.length === forks && crossing(parts) > share * Math.max(...below.map(crossing))
    );
  }

  /** The weight of the first side's links: those to the second, those to anywhere else than itself, and all. */
  #links(sides: Cluster[]): { crossing: number; leaving: number; volume: number } {
    const { starts, targets, weights, volumes } = this.atoms.graph;
    const sideOf = new Uint16Array(volumes.length).fill(2);
    for (const [at, side] of sides.entries()) for (const { atoms } of side) setLabels(sideOf, atoms, at);
    const toSide = new Float64Array(3);
    let volume = 0;
    for (const atom of atomsIn(sides[0])) {
      volume += volumes[atom];
      for (let link = starts[atom]; link < starts[atom + 1]; link++)
        toSide[sideOf[targets[link]]] += weights[link];
    }
    return { crossing: toSide[1], leaving: toSide[1] + toSide[2], volume };
  }

  between(a: Cluster, b: Cluster): Border {
    const nameOf = (cluster: Cluster): string =>
      String.fromCharCode.apply(null, new Uint16Array(atomsIn(cluster)).sort() as unknown as number[]);
    const key = [a, b].map(nameOf).sort().join("\uffff");
    const border = this.#tested.get(key) ?? this.#judge([a, b].sort((x, y) => rowsIn(x) - rowsIn(y)));
    this.#tested.set(key, border);
    return border;
  }

  /** A shallow valley shows only among many rows, but most borders need few. The smaller cluster comes first. */
  #judge(clusters: Cluster[]): Border {
    const border = this.#test(clusters, 1);
    const { from, to, times } = TUNING.secondLook;
    const isInDoubt = border.evidence > from && border.evidence < to;
    return RULES.secondLook && isInDoubt && rowsIn(clusters[0]) > TUNING.tested.smaller
      ? this.#test(clusters, times)
      : border;
  }

  /** Both sides are thinned alike, and of a much larger one only the atoms nearest to the smaller are read. */
  #draw([smaller, larger]: Cluster[], times: number): number[][] {
    const rate = Math.min(1, (times * TUNING.tested.smaller) / rowsIn(smaller));
    const centre = this.centreOf(smaller);
    const nearestFirst = atomsIn(larger)
      .map((atom) => [squaredDistance(this.means[atom], centre), atom])
      .sort((a, b) => a[0] - b[0]);
    return [atomsIn(smaller), nearestFirst.map(([, atom]) => atom)].map((atoms) => {
      const drawn: number[] = [];
      let next = this.#random.uniform() / rate;
      for (
        let at = 0;
        at < atoms.length && drawn.length < times * TUNING.tested.larger;
        next -= this.sizes[atoms[at++]]
      )
        for (; next < this.sizes[atoms[at]]; next += 1 / rate)
          drawn.push(this.points[atoms[at]][Math.floor(next)]);
      return drawn;
    });
  }

  #test(clusters: Cluster[], times: number): Border {
    const sides = this.#draw(clusters, times);
    const { crossing, volume } = this.#links(clusters);
    const { rows: least, crossing: most, depth } = TUNING.sealed;
    const smaller = rowsIn(clusters[0]);
    if (RULES.sealed && this.#isSmooth && smaller >= least && crossing <= (most * volume) / smaller)
      return { depth, evidence: depth, sides };
    const values = this.#valuesOf(sides[0].concat(sides[1]));
    const [{ data, columns }, first] = [values, sides[0].length];
    const traced = clusters.map((cluster, at) => ({
      data: at ? data.subarray(first * columns) : data.subarray(0, first * columns),
      rows: sides[at].length,
      columns,
      spacing: meanOf(sides[at].map((point) => this.atoms.nearest[point])),
      centres: (count: number) =>
        count === 1
          ? [this.centreOf(cluster)]
          : (cutsOf(cluster, count, (branch) => branch.rows).pop() ?? []).map((branch) =>
              this.centreOf([branch]),
            ),
    }));
    const placed =
      (RULES.curves && this.#isSmooth && placeBent(traced)) || placeStraight(values, first, this.ties);
    const valley = measureValley(placed, this.ties, this.#random);
    // So few rows cannot make a deep valley, but would not keep to themselves without a gap.
    const { island } = TUNING;
    const isIsland =
      RULES.island && this.#isSmooth && smaller <= island.rows && crossing < island.leak * volume;
    return {
      ...valley,
      depth: valley.depth + (isIsland && valley.depth > island.least ? island.depth : 0),
      sides,
    };
  }
}
