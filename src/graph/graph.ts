// Weighted graphs, as plain data and in the memory of the kernels that work on them.
import code, { type Exports } from "wasm:graph";
import { Wasm } from "../runtime/wasm.ts";

/** The nodes that a kernel is given at a call. */
const RUN = 256;

/** Node i's links are the places `starts[i]` to `starts[i + 1] − 1` of `targets` and `weights`. Each goes both ways. */
export interface Graph<Weights = Float64Array> {
  starts: Uint32Array;
  targets: Uint32Array;
  weights: Weights;
}

/** A graph whose nodes are groups of points. A node's *volume* is the weight of all its points' links, inner ones too. */
export interface GroupGraph extends Graph {
  volumes: Float64Array;
}

/** Per node its community, numbered from 0, and how many there are. */
export interface Communities {
  labels: Uint32Array;
  count: number;
}

export type GraphKernels = Wasm<Exports>;

/** The addresses of a graph's arrays, and its number of nodes. */
type Room = Record<keyof GroupGraph | "size", number>;

export function inRuns(size: number, work: (from: number, to: number) => void): void {
  for (let from = 0; from < size; from += RUN) work(from, Math.min(size, from + RUN));
}

export function reserveGraph(wasm: GraphKernels, size: number, links: number): Room {
  const [starts, volumes] = [4 * (size + 1), 8 * size].map((bytes) => wasm.reserve(bytes));
  const [targets, weights] = [4 * links, 8 * links].map((bytes) => wasm.call.reserveRaw(bytes) >>> 0);
  return { starts, targets, weights, volumes, size };
}

/** A graph in the kernels' memory. Contracting it goes back and forth between two rooms. */
export class HeldGraph {
  readonly #wasm: GraphKernels;
  #room: Room;
  #spare: Room | undefined;

  constructor(wasm: GraphKernels, room: Room) {
    this.#wasm = wasm;
    this.#room = room;
  }

  get size(): number {
    return this.#room.size;
  }

  /** It lasts until the next call. */
  view(): GroupGraph {
    const [wasm, { size, targets, weights, volumes }] = [this.#wasm, this.#room];
    const starts = wasm.view(Uint32Array, this.#room.starts, size + 1);
    return {
      starts,
      targets: wasm.view(Uint32Array, targets, starts[size]),
      weights: wasm.view(Float64Array, weights, starts[size]),
      volumes: wasm.view(Float64Array, volumes, size),
    };
  }

  copy(): GroupGraph {
    const { starts, targets, weights, volumes } = this.view();
    return {
      starts: starts.slice(),
      targets: targets.slice(),
      weights: weights.slice(),
      volumes: volumes.slice(),
    };
  }

  /**
   * From `labels` on, moves nodes to the neighbouring community that raises the modularity most, until none gains. They
   * begin in this `order`. Given `bounds`, with each node alone in `labels`, it is Leiden's refinement instead: a node
   * moves only while it is alone, and only within its bound.
   */
  move(labels: Uint32Array, resolution: number, order: Uint32Array, bounds?: Uint32Array): Communities {
    return this.#wasm.scope((wasm) => {
      const own = this.#use(labels);
      wasm.call.prepareMoves(resolution, wasm.put(order), bounds ? wasm.put(bounds) : 0);
      while (wasm.call.moveNodes(RUN));
      const count = wasm.call.renumber();
      return { labels: wasm.view(Uint32Array, own, labels.length).slice(), count };
    });
  }

  /** Makes each community a node, whose links are the sums of those between the communities' nodes. */
  contract({ labels, count }: Communities): this {
    const wasm = this.#wasm;
    const room =
      this.#spare ?? reserveGraph(wasm, count, Math.min(this.view().targets.length, count * count));
    wasm.scope(() => {
      this.#use(labels);
      wasm.call.prepareContraction(count);
      inRuns(count, (from, to) =>
        wasm.call.contractGroups(room.starts, room.targets, room.weights, room.volumes, from, to),
      );
    });
    [this.#room, this.#spare] = [{ ...room, size: count }, this.#room];
    return this;
  }

  #use(labels: Uint32Array): number {
    const { starts, targets, weights, volumes, size } = this.#room;
    const own = this.#wasm.put(labels);
    this.#wasm.call.useGraph(starts, targets, weights, volumes, size, own);
    return own;
  }
}

let scratch: GraphKernels | undefined;

/** Runs `work` on this thread's instance of the kernels. */
export function withGraphKernels<Result>(work: (wasm: GraphKernels) => Result): Result {
  scratch ??= new Wasm(code);
  return scratch.scope(work);
}

/** Lends `use` a copy of a graph there. */
export function withGraph<Result>(graph: GroupGraph, use: (held: HeldGraph) => Result): Result {
  return withGraphKernels((wasm) => {
    const [starts, targets, weights, volumes] = [
      graph.starts,
      graph.targets,
      graph.weights,
      graph.volumes,
    ].map((own) => wasm.put(own));
    return use(new HeldGraph(wasm, { starts, targets, weights, volumes, size: graph.volumes.length }));
  });
}

/** The graph of `count` groups of nodes, which are no more than the nodes. */
export function contract(graph: GroupGraph, groupOf: ArrayLike<number>, count: number): GroupGraph {
  return withGraph(graph, (held) => held.contract({ labels: new Uint32Array(groupOf), count }).copy());
}
