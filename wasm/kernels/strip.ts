// The open *strip*: four tiles of a band, as masks. For each partition and label, a mask has a bit for each of the
// strip's 128 leaves that has the label: bit j of byte i for leaf 16j + i. Masks are made when first needed.
import { reserve } from "../common/heap";
import { Band, HIGH_LABELS, MIXED, summaryBytes, TILE, tileLabels, tileSummaries } from "./band";
import { pushBits } from "./planes";

export const STRIP_TILES: usize = 4;
/** Masks beyond this many bytes are made again when needed. It holds those of 255 partitions many times over. */
const POOL_BYTES: usize = 8 << 20;

/** Per partition, as for a tile. */
export let stripSummaries: usize = 0;

let members: usize = 0;
let labelCount: usize = 0;
let made: usize = 0; // per partition, where its masks are, or 0
let pool: usize = 0;
let poolEnd: usize = 0;
const tiles = memory.data(16); // the labels of each tile

/** Masks will be asked for labels below `labels`. */
export function prepareStrips(partitions: usize, labels: usize): void {
  members = partitions;
  labelCount = labels;
  stripSummaries = reserve(summaryBytes(partitions));
  made = reserve(partitions << 2);
  pool = reserve(min(POOL_BYTES, (partitions * labels) << 4));
}

function forgetMasks(): void {
  memory.fill(made, 0, members << 2);
  poolEnd = pool;
}

/** Opens the strip from tile `first`. Past the band's end, its last tile is repeated. */
export function openStrip(band: Band, first: usize): void {
  const bytes = summaryBytes(members);
  const to = stripSummaries;
  memory.copy(to, tileSummaries(band, first), bytes);
  for (let at: usize = 0; at < STRIP_TILES; at++) {
    const tile = min(first + at, band.tiles - 1);
    const from = tileSummaries(band, tile);
    store<u32>(tiles + (at << 2), tileLabels(band, tile));
    for (let word: usize = 0; at > 0 && word < bytes; word += 16) {
      const sofar = v128.load(to + word);
      const own = v128.load(from + word);
      const mixed = v128.andnot(i32x4.splat(MIXED), i32x4.eq(sofar, own));
      v128.store(to + word, v128.or(v128.or(sofar, own), mixed));
    }
  }
  forgetMasks();
}

/** Pushes into a mask the tile's leaves that have the label. */
function withTile(mask: v128, labels: usize, label: v128): v128 {
  return inline.always(
    pushBits(mask, i8x16.eq(label, v128.load(labels, 16)), i8x16.eq(label, v128.load(labels))),
  );
}

function makeMasks(member: usize): usize {
  const masks = poolEnd;
  const bits = load<u32>(stripSummaries + (member << 2));
  const offset = member * TILE;
  poolEnd += labelCount << 4;
  for (let at: usize = 0; at < labelCount; at++) {
    let mask = i32x4.splat(0);
    if ((bits >> min<u32>(HIGH_LABELS, at)) & 1) {
      const label = i8x16.splat(<i8>at);
      mask = inline.always(withTile(mask, load<u32>(tiles, 12) + offset, label));
      mask = inline.always(withTile(mask, load<u32>(tiles, 8) + offset, label));
      mask = inline.always(withTile(mask, load<u32>(tiles, 4) + offset, label));
      mask = inline.always(withTile(mask, load<u32>(tiles) + offset, label));
    }
    v128.store(masks + (at << 4), mask);
  }
  store<u32>(made + (member << 2), masks);
  return masks;
}

/** Makes sure that the next `count` results of `masksOf` are valid together. */
export function makeRoom(count: usize): void {
  if (poolEnd - pool + ((count * labelCount) << 4) > POOL_BYTES) forgetMasks();
}

/** Where a partition's masks are, label by label. */
export function masksOf(member: usize): usize {
  const masks = <usize>load<u32>(made + (member << 2));
  return masks ? masks : makeMasks(member);
}
