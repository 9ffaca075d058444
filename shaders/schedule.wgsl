// Begins a pass: lists the members that still run, and sizes the pass's indirect dispatches by those lists. The host
// can so queue many passes without looking. It is one workgroup.

struct Params {
  base: u32,
  members: u32,
  listStride: u32,
  dispatches: u32,
}

// A kernel has `each` workgroups for every `together` members of a list. This dispatch is `most` of them from `base`.
struct Dispatch {
  list: u32,
  together: u32,
  each: u32,
  base: u32,
  most: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> status: array<u32>; // slot: SPARSE, DENSE or FINISHED
@group(0) @binding(2) var<storage, read> dispatches: array<Dispatch>;
@group(0) @binding(3) var<storage, read_write> slots: array<u32>;
@group(0) @binding(4) var<storage, read_write> sizes: array<u32>; // dispatch: x, y and z

fn addToList(list: u32, slot: u32, belongs: bool) {
  let place = claim(list, belongs);
  if belongs {
    slots[list * params.listStride + 1u + place] = slot;
  }
}

@compute @workgroup_size(LANES)
fn main(@builtin(local_invocation_index) lane: u32) {
  for (var first = 0u; first < params.members; first += LANES) {
    let slot = first + lane;
    let own = select(FINISHED, status[min(slot, params.members - 1u)], slot < params.members);
    addToList(SPARSE, slot, own == SPARSE);
    addToList(DENSE, slot, own == DENSE);
    addToList(RUNNING, slot, own != FINISHED);
  }
  workgroupBarrier();

  if lane <= RUNNING {
    slots[lane * params.listStride] = atomicLoad(&queueLengths[lane]);
  }
  for (var at = lane; at < params.dispatches; at += LANES) {
    let dispatch = dispatches[at];
    let listed = atomicLoad(&queueLengths[dispatch.list]);
    let total = ((listed + dispatch.together - 1u) / dispatch.together) * dispatch.each;
    sizes[3u * at] = min(total - min(total, dispatch.base), dispatch.most);
    sizes[3u * at + 1u] = 1u;
    sizes[3u * at + 2u] = 1u;
  }
}
