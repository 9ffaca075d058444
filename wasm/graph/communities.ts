// Moving nodes between communities, and contracting those. Both add up a node's links by their targets' labels, and
// do so without a branch, since no processor can foresee which labels are new.
import { reserve } from "../common/heap";

/** A node moves only for more than rounding could gain, as a share of its volume. */
const LEAST_GAIN: f64 = 1e-9;

let starts: usize = 0;
let targets: usize = 0;
let weights: usize = 0;
let volumes: usize = 0;
let size: usize = 0;
let labels: usize = 0;
let pulls: usize = 0; // per label, f64: 0 between two nodes
let met: usize = 0; // the labels that have a pull

/** Takes a graph of `nodes`, and a u32 label for each. */
export function useGraph(from: usize, to: usize, links: usize, own: usize, nodes: usize, given: usize): void {
  starts = from;
  targets = to;
  weights = links;
  volumes = own;
  size = nodes;
  labels = given;
  pulls = reserve(size << 3);
  met = reserve(size << 2);
}

function labelOf(node: usize): usize {
  return load<usize>(labels + (node << 2));
}

/** Adds a node's links to `pulls`, and any new label to `met` from `end` on, whose new end it gives. */
function pull(node: usize, end: usize): usize {
  const first = load<usize>(starts + (node << 2));
  const last = targets + (load<usize>(starts + (node << 2), 4) << 2);
  const own = labels;
  const sums = pulls;
  for (
    let link = targets + (first << 2), weight = weights + (first << 3);
    link < last;
    link += 4, weight += 8
  ) {
    const label = load<usize>(own + (load<usize>(link) << 2));
    const sum = sums + (label << 3);
    store<usize>(end, label);
    end += usize(load<u32>(sum, 4) == 0) << 2;
    store<f64>(sum, load<f64>(sum) + load<f64>(weight));
  }
  return end;
}

let price: f64 = 0;
let bounds: usize = 0;
let totals: usize = 0; // per label, f64: its nodes' volume
let isQueued: usize = 0;
let queue: usize = 0; // a ring, with one place to spare
let head: usize = 0;
let tail: usize = 0;

/**
 * Nodes will move in the order at `order`, which has room for one more. Given `within`, a label per node, it is Leiden's
 * refinement: a node moves only while it is alone, and only among those of its own such label.
 */
export function prepareMoves(resolution: f64, order: usize, within: usize): void {
  bounds = within;
  queue = order;
  head = 0;
  tail = size;
  totals = reserve(size << 3);
  isQueued = reserve(size);
  memory.fill(isQueued, 1, size);
  let whole: f64 = 0;
  for (let node: usize = 0; node < size; node++) {
    const total = totals + (labelOf(node) << 3);
    store<f64>(total, load<f64>(total) + load<f64>(volumes + (node << 3)));
    whole += load<f64>(volumes + (node << 3));
  }
  price = resolution / whole;
}

/** Queues the neighbours of a node that has moved, unless they are queued or in its community. */
function queueNeighbours(node: usize, label: usize): void {
  let end = tail;
  const last = targets + (load<usize>(starts + (node << 2), 4) << 2);
  for (let link = targets + (load<usize>(starts + (node << 2)) << 2); link < last; link += 4) {
    const other = load<usize>(link);
    const was = <usize>load<u8>(isQueued + other);
    const now = was | usize(labelOf(other) != label);
    store<u8>(isQueued + other, now);
    store<usize>(queue + (end << 2), other);
    end += now - was;
    if (end > size) end = 0;
  }
  tail = end;
}

function move(node: usize): void {
  const own = labelOf(node);
  const volume = load<f64>(volumes + (node << 3));
  const total = load<f64>(totals + (own << 3));
  if (bounds && total > volume) return;
  const end = pull(node, met);
  const cost = price * volume;
  store<f64>(totals + (own << 3), total - volume);
  let best = own;
  let most = load<f64>(pulls + (own << 3)) - cost * (total - volume) + LEAST_GAIN * volume;
  for (let at = met, sums = pulls, held = totals; at < end; at += 4) {
    const label = load<usize>(at);
    const gain = load<f64>(sums + (label << 3)) - cost * load<f64>(held + (label << 3));
    store<u64>(sums + (label << 3), 0);
    // In the refinement, a label is the number of the node that its community began with.
    if (gain > most && (!bounds || load<u32>(bounds + (label << 2)) == load<u32>(bounds + (node << 2)))) {
      most = gain;
      best = label;
    }
  }
  store<f64>(totals + (best << 3), load<f64>(totals + (best << 3)) + volume);
  store<usize>(labels + (node << 2), best);
  if (best != own && !bounds) queueNeighbours(node, best);
}

/** Moves up to `count` nodes, each to the neighbouring community that raises the modularity most. Says whether more wait. */
export function moveNodes(count: i32): bool {
  for (; count > 0 && head != tail; count--) {
    const node = load<usize>(queue + (head << 2));
    head = head == size ? 0 : head + 1;
    store<u8>(isQueued + node, 0);
    move(node);
  }
  return head != tail;
}

/** Numbers the labels from 0 by their first node, and gives how many there are. */
export function renumber(): u32 {
  const numbers = reserve(size << 2);
  let count: u32 = 0;
  for (let node: usize = 0; node < size; node++) {
    const number = numbers + (labelOf(node) << 2);
    if (!load<u32>(number)) store<u32>(number, ++count);
    store<u32>(labels + (node << 2), load<u32>(number) - 1);
  }
  return count;
}

let heads: usize = 0; // per label, one more than its first node
let next: usize = 0; // per node, the same for the next of its label

export function prepareContraction(groups: usize): void {
  heads = reserve(groups << 2);
  next = reserve(size << 2);
  for (let node = size; node > 0; node--) {
    const first = heads + (labelOf(node - 1) << 2);
    store<u32>(next + ((node - 1) << 2), load<u32>(first));
    store<u32>(first, node);
  }
}

/** Writes the groups `from` to `to − 1` as the nodes of another graph. Call in order. */
export function contractGroups(
  newStarts: usize,
  newTargets: usize,
  newWeights: usize,
  newVolumes: usize,
  from: usize,
  to: usize,
): void {
  let link = load<usize>(newStarts + (from << 2));
  for (let group = from; group < to; group++) {
    let end = met;
    let volume: f64 = 0;
    // With a pull already, the group is never met.
    store<f64>(pulls + (group << 3), 1);
    for (let node = load<usize>(heads + (group << 2)); node; node = load<usize>(next + ((node - 1) << 2))) {
      volume += load<f64>(volumes + ((node - 1) << 3));
      end = pull(node - 1, end);
    }
    store<u64>(pulls + (group << 3), 0);
    for (let at = met, sums = pulls; at < end; at += 4, link++) {
      const other = load<usize>(at);
      store<usize>(newTargets + (link << 2), other);
      store<f64>(newWeights + (link << 3), load<f64>(sums + (other << 3)));
      store<u64>(sums + (other << 3), 0);
    }
    store<f64>(newVolumes + (group << 3), volume);
    store<usize>(newStarts + (group << 2), link, 4);
  }
}
