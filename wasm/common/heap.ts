// A stack of blocks in linear memory. A block is zeroed unless it is raw, starts on a cache line and may be read or
// written up to 64 bytes past its end, so vector loops need no scalar tail.

let top: usize = __heap_base;

/** A block that holds anything. Pages that are never written then cost nothing. Traps when memory cannot grow. */
export function reserveRaw(bytes: usize): usize {
  const start = (top + 63) & ~63;
  const end = <u64>start + <u64>bytes + 64;
  const missing = <i32>((end + 0xffff) >> 16) - memory.size();
  if (missing > 0 && memory.grow(missing) < 0) unreachable();
  top = <usize>end;
  return start;
}

export function reserve(bytes: usize): usize {
  const start = reserveRaw(bytes);
  memory.fill(start, 0, bytes + 64);
  return start;
}

/** A new block that holds 0, 1, 2, … as `count` u32. */
export function reserveRange(count: usize): usize {
  const block = reserve(count << 2);
  for (let at: usize = 0; at < count; at++) store<u32>(block + (at << 2), at);
  return block;
}

/** Frees `block` and every block reserved after it. */
export function release(block: usize): void {
  top = block;
}
