// Shared by the kernels that queue work in workgroup memory. `queue-subgroups.wgsl` is the same for adapters that
// have subgroups.

var<workgroup> queueLengths: array<atomic<u32>, 3>;

// A lane that `wants` one gets the next place in a queue. All lanes must call this together.
fn claim(queue: u32, wants: bool) -> u32 {
  if wants {
    return atomicAdd(&queueLengths[queue], 1u);
  }
  return 0u;
}
