// From lists of neighbours to their graph. A list has room for `width` u32, begins with its own point, and has its
// length in a byte of `lengths`. Each entry has a byte in `overlaps`: how many points its list and the neighbour's share.

/** In an overlap, the bit which says that the neighbour lists the point too. */
const MUTUAL: u32 = 128;

/** Fills `starts`, and gives the number of links. A point's own list comes first, and `free` is the place after it. */
export function placeLinks(
  nearest: usize,
  width: usize,
  lengths: usize,
  overlaps: usize,
  size: usize,
  starts: usize,
  free: usize,
): u32 {
  for (let point: usize = 0; point < size; point++) {
    for (let at = point * width + 1, end = point * width + load<u8>(lengths + point); at < end; at++) {
      const others = free + (load<usize>(nearest + (at << 2)) << 2);
      store<u32>(others, load<u32>(others) + u32(load<u8>(overlaps + at) < MUTUAL));
    }
  }
  let links: u32 = 0;
  for (let at: usize = 0; at < size << 2; at += 4) {
    const after = links + load<u8>(lengths + (at >> 2)) - 1;
    links = after + load<u32>(free + at);
    store<u32>(free + at, after);
    store<u32>(starts + at, links, 4);
  }
  return links;
}

/** Links the points `from` to `to − 1` with their neighbours, both ways, by the Jaccard index of their lists. */
export function linkLists(
  nearest: usize,
  width: usize,
  lengths: usize,
  overlaps: usize,
  starts: usize,
  free: usize,
  targets: usize,
  weights: usize,
  from: usize,
  to: usize,
): void {
  for (let point = from; point < to; point++) {
    const length = <u32>load<u8>(lengths + point);
    let link = load<usize>(starts + (point << 2));
    for (let at = point * width + 1; at < point * width + length; at++, link++) {
      const other = load<usize>(nearest + (at << 2));
      const overlap = <u32>load<u8>(overlaps + at);
      const shared = overlap & (MUTUAL - 1);
      const weight = <f64>shared / <f64>(length + load<u8>(lengths + other) - shared);
      store<u32>(targets + (link << 2), other);
      store<f64>(weights + (link << 3), weight);
      if (overlap >= MUTUAL) continue;
      const back = load<usize>(free + (other << 2));
      store<u32>(free + (other << 2), back + 1);
      store<u32>(targets + (back << 2), point);
      store<f64>(weights + (back << 3), weight);
    }
  }
}
