import { LEAF_BITS } from "../../../wasm/common/leaf-bits.ts";
import { DisjointSets } from "../../core/disjoint-sets.ts";
import type { Tree } from "../../core/tree.ts";
import { Forest } from "../cpu/forest.ts";

/** Edges in a leaf's list, and the count that marks a place in it as empty; both as in `nearest.wgsl`. */
export const LIST = 4;
const ABSENT = 0x40000000;
const LEAF_RANGE = 2 ** LEAF_BITS;
/** The largest components cost the most to search from, and the others will reach them anyway. */
const SHARE_THAT_ASKS = 0.75;

/** Two leaves as one number, which sorts as single linkage breaks ties. */
function pairOf(a: number, b: number): number {
  return Math.min(a, b) * LEAF_RANGE + Math.max(a, b);
}

/** Per component, the first of some edges in merging order: by members apart, then by the pair of leaves. */
class FirstEdges {
  readonly counts: Uint32Array;
  readonly pairs: Float64Array;

  constructor(size: number) {
    this.counts = new Uint32Array(size).fill(ABSENT);
    this.pairs = new Float64Array(size);
  }

  follows(component: number, count: number, pair: number): boolean {
    const held = this.counts[component];
    return count < held || (count === held && pair < this.pairs[component]);
  }

  lower(component: number, count: number, pair: number): void {
    if (!this.follows(component, count, pair)) return;
    this.counts[component] = count;
    this.pairs[component] = pair;
  }
}

/**
 * Borůvka's algorithm on what the device has found so far. Each leaf has a list: its best edge into each of the
 * components that were nearest when it last asked. As components only grow, the first listed edge that still leads
 * out is the leaf's best. When none does, the list is spent, and its last edge is a floor under all the leaf's
 * others. A component whose best listed edge is below all its floors can merge without asking again.
 */
export class Boruvka {
  merged = 0;
  readonly #order: Uint32Array;
  readonly #sets: DisjointSets;
  readonly #counts: Uint32Array;
  readonly #targets: Uint32Array;
  /** Per leaf, how many of its listed edges no longer lead out. */
  readonly #spent: Uint8Array;
  readonly #best: FirstEdges;
  readonly #floors: FirstEdges;
  /** The merges, two words each, as `Forest` takes them. */
  readonly #edges: Uint32Array;
  /** The leaves whose lists are not spent. */
  #live: Uint32Array;

  /** `order` holds the leaves as they lie on the device. At first, they all ask. */
  constructor(order: Uint32Array) {
    const leaves = order.length;
    this.#order = order;
    this.#sets = new DisjointSets(leaves);
    this.#counts = new Uint32Array(LIST * leaves).fill(ABSENT);
    this.#targets = new Uint32Array(LIST * leaves);
    this.#spent = new Uint8Array(leaves);
    this.#best = new FirstEdges(leaves);
    this.#floors = new FirstEdges(leaves);
    this.#edges = new Uint32Array(2 * (leaves - 1));
    this.#live = order.slice();
  }

  get complete(): boolean {
    return this.merged === this.#order.length - 1;
  }

  /** Adds an edge that the device found to the list of the leaf at `place`, whose search may have been split. */
  offer(place: number, count: number, target: number): void {
    if (count === ABSENT) return;
    const counts = this.#counts;
    const targets = this.#targets;
    const component = this.#sets.find(target);
    const first = LIST * this.#order[place];
    for (let at = first; at < first + LIST; at++) {
      const heldCount = counts[at];
      const heldTarget = targets[at];
      if (count < heldCount || (count === heldCount && target < heldTarget)) {
        counts[at] = count;
        targets[at] = target;
        count = heldCount;
        target = heldTarget;
      }
      if (heldCount === ABSENT || this.#sets.find(heldTarget) === component) return;
    }
  }

  /** Makes every merge that the lists prove. */
  grow(): void {
    const { counts, pairs } = this.#best;
    for (let before = -1; this.merged > before && !this.complete; ) {
      before = this.merged;
      counts.fill(ABSENT);
      const proved = this.#rankEdges().filter((each) =>
        this.#floors.follows(each, counts[each], pairs[each]),
      );
      for (const component of proved) this.#merge(counts[component], pairs[component]);
    }
  }

  /**
   * Writes each place's component to `components`, and gives the places that must ask again: those whose floor
   * holds up one of the smaller components. Their lists are emptied.
   */
  prepareSearch(components: Uint32Array): number[] {
    const asking: number[] = [];
    if (this.complete) return asking;
    const order = this.#order;
    const chosen = this.#chooseComponents(components);
    const live = new Uint32Array(order.length);
    let liveCount = 0;
    this.#floors.counts.fill(ABSENT);
    for (let place = 0; place < order.length; place++) {
      const leaf = order[place];
      if (this.#spent[leaf] === LIST) {
        const component = components[place];
        const last = LIST * leaf + LIST - 1;
        const pair = pairOf(leaf, this.#targets[last]);
        if (!chosen[component] || !this.#best.follows(component, this.#counts[last], pair)) {
          this.#floors.lower(component, this.#counts[last], pair);
          continue;
        }
        for (let at = LIST * leaf; at <= last; at++) this.#counts[at] = ABSENT;
        this.#spent[leaf] = 0;
      }
      if (this.#counts[LIST * leaf] === ABSENT) asking.push(place);
      live[liveCount++] = leaf;
    }
    this.#live = live.subarray(0, liveCount);
    return asking;
  }

  toTree(leafOf: Uint32Array, members: number): Tree {
    const forest = new Forest(this.#order.length);
    forest.add(new BigUint64Array(this.#edges.buffer));
    return forest.tree(leafOf, members);
  }

  /** Finds the best listed edge of each component that has one, and gives those components. */
  #rankEdges(): number[] {
    const sets = this.#sets;
    const counts = this.#counts;
    const targets = this.#targets;
    const live = this.#live;
    const components: number[] = [];
    let kept = 0;
    for (let next = 0; next < live.length; next++) {
      const leaf = live[next];
      const component = sets.find(leaf);
      const end = LIST * (leaf + 1);
      let at = LIST * leaf + this.#spent[leaf];
      while (at < end && counts[at] !== ABSENT && sets.find(targets[at]) === component) at++;
      this.#spent[leaf] = at - LIST * leaf;
      if (at === end) this.#floors.lower(component, counts[end - 1], pairOf(leaf, targets[end - 1]));
      else if (counts[at] !== ABSENT) {
        live[kept++] = leaf;
        if (this.#best.counts[component] === ABSENT) components.push(component);
        this.#best.lower(component, counts[at], pairOf(leaf, targets[at]));
      }
    }
    this.#live = live.subarray(0, kept);
    return components;
  }

  #chooseComponents(components: Uint32Array): Uint8Array {
    const order = this.#order;
    const chosen = new Uint8Array(order.length);
    const sizes = new Uint32Array(order.length);
    const names: number[] = [];
    for (let place = 0; place < order.length; place++) {
      components[place] = this.#sets.find(order[place]);
      if (sizes[components[place]]++ === 0) names.push(components[place]);
    }
    names.sort((a, b) => sizes[a] - sizes[b]);
    for (let rank = 0; rank + 1 <= SHARE_THAT_ASKS * names.length; rank++) chosen[names[rank]] = 1;
    return chosen;
  }

  #merge(count: number, pair: number): void {
    const a = this.#sets.find(Math.floor(pair / LEAF_RANGE));
    const b = this.#sets.find(pair & (LEAF_RANGE - 1));
    if (!this.#sets.join(a, b)) return;
    const gone = Math.max(a, b);
    this.#floors.lower(Math.min(a, b), this.#floors.counts[gone], this.#floors.pairs[gone]);
    this.#edges[2 * this.merged] = pair;
    this.#edges[2 * this.merged++ + 1] = (count << (2 * LEAF_BITS - 32)) | (pair / 2 ** 32);
  }
}
