// As `queue.wgsl`, with one atomic operation for a whole subgroup. It must come first in a kernel's source.
enable subgroups;

var<workgroup> queueLengths: array<atomic<u32>, 3>;

fn claim(queue: u32, wants: bool) -> u32 {
  let before = subgroupExclusiveAdd(u32(wants));
  let total = subgroupAdd(u32(wants));
  var first = 0u;
  if subgroupElect() && total > 0u {
    first = atomicAdd(&queueLengths[queue], total);
  }
  return subgroupBroadcastFirst(first) + before;
}
