// Rows and centres rounded to 16-bit integers, on a grid where no row is further than RADIUS from the origin.
// One instruction then makes eight products, and half a squared distance never overflows 31 bits.
//
// A vector's *tag* is half its squared norm, with the bits of `labelMask` given up to a label.
import { reserve } from "../common/heap";
import { squaredDistance, storeTransposed, sumLanes } from "./vectors";

const RADIUS: f64 = 32000;
const ROUNDER = memory.data<f64>([6755399441055744.0]);
/** Rows in a block, which holds a word (two columns) of each, then the next word of each. */
export const BLOCK: usize = 16;

/** Grid units per data unit. */
export let scale: f64 = 1;
export let labelMask: i32 = 0;
/** The words that hold a row's columns, and the bytes set aside for them. */
export let words: usize = 0;
export let rowBytes: usize = 0;
/** All rows in order, as blocks. */
export let allBlocks: usize = 0;
export let rowTags: usize = 0;
/** Negated, and in twos whose words alternate. */
export let gridCentres: usize = 0;
export const centreTags = memory.data(256 << 2, 64);
/** The most that rounding has moved the distance from a row to a centre. */
export let roundingError: f64 = 0;

let columns: usize = 0;
let gridRows: usize = 0;
let rowError: f64 = 0;

/** Rounds a vector to words `step` bytes apart, stores its tag, and returns the length of what was lost. */
function toGrid(from: usize, factor: f64, to: usize, step: usize, tag: usize, label: i32): f64 {
  const factors = f64x2.splat(factor);
  // Adding 1.5 · 2^52 rounds to a whole number, and leaves that in the low bits.
  const shift = v128.load64_splat(ROUNDER);
  const end = from + (columns << 3);
  let norms = f64x2.splat(0);
  let lost = norms;
  for (let at = from, word = to; at < end; at += 16, word += step) {
    const exact = f64x2.mul(at + 8 < end ? v128.load(at) : v128.load64_zero(at), factors);
    const shifted = f64x2.add(exact, shift);
    const rounded = f64x2.sub(shifted, shift);
    v128.store16_lane(word, shifted, 0);
    v128.store16_lane(word, shifted, 4, 2);
    norms = f64x2.add(norms, f64x2.mul(rounded, rounded));
    lost = f64x2.add(lost, f64x2.mul(f64x2.sub(exact, rounded), f64x2.sub(exact, rounded)));
  }
  const norm = i32x4.extract_lane(f64x2.add(f64x2.splat(sumLanes(norms)), shift), 0);
  store<i32>(tag, ((norm >> 1) & ~labelMask) | label);
  return Math.sqrt(sumLanes(lost));
}

/** Copies the rows numbered from `list` to `end`, a multiple of 16, into `blocks`, and their tags to `tags`. */
export function gather(list: usize, end: usize, blocks: usize, tags: usize): void {
  const bytes = rowBytes;
  const table = rowTags;
  for (let at: usize = 0; at < end - list; at += 16) {
    store<u32>(tags + at, load<u32>(table + (load<u32>(list + at) << 2)));
    store<u32>(tags + at, load<u32>(table + (load<u32>(list + at, 4) << 2)), 4);
    store<u32>(tags + at, load<u32>(table + (load<u32>(list + at, 8) << 2)), 8);
    store<u32>(tags + at, load<u32>(table + (load<u32>(list + at, 12) << 2)), 12);
  }
  for (let part: usize = 0; part < bytes; part += 16) {
    const from = gridRows + part;
    for (let at = list, to = blocks + (part << 4); at < end; at += 64, to += bytes << 4) {
      inline.always(gatherFour(at, from, bytes, to));
      inline.always(gatherFour(at + 16, from, bytes, to + 16));
      inline.always(gatherFour(at + 32, from, bytes, to + 32));
      inline.always(gatherFour(at + 48, from, bytes, to + 48));
    }
  }
}

function gatherFour(list: usize, from: usize, bytes: usize, to: usize): void {
  const a = from + load<u32>(list) * bytes;
  const b = from + load<u32>(list, 4) * bytes;
  const c = from + load<u32>(list, 8) * bytes;
  const d = from + load<u32>(list, 12) * bytes;
  inline.always(storeTransposed(to, 64, a, b, c, d));
}

/** `data` is `rows × width` f64. `everyRow` lists 0, 1, 2, … up to a multiple of 16. */
export function prepareGrid(data: usize, rows: usize, width: usize, kMax: usize, everyRow: usize): void {
  const padded = (rows + BLOCK - 1) & ~(BLOCK - 1);
  columns = width;
  labelMask = <i32>(u32.MAX_VALUE >> clz(max<u32>(1, kMax - 1)));
  words = (width + 1) >> 1;
  rowBytes = ((width + 7) & ~7) << 1;
  gridRows = reserve(padded * rowBytes);
  allBlocks = reserve(padded * rowBytes);
  rowTags = reserve(padded << 2);
  gridCentres = reserve((kMax + 1) * rowBytes);
  const origin = reserve(width << 3);
  let reach: f64 = 0;
  for (let row: usize = 0; row < rows; row++) {
    reach = max(reach, squaredDistance(data + ((row * width) << 3), origin, width));
  }
  scale = RADIUS / Math.sqrt(max(reach, 1e-200));
  rowError = 0;
  for (let row: usize = 0; row < rows; row++) {
    const from = data + ((row * width) << 3);
    rowError = max(rowError, toGrid(from, scale, gridRows + row * rowBytes, 4, rowTags + (row << 2), 0));
  }
  for (let first: usize = 0; first < padded; first += BLOCK) {
    const list = everyRow + (first << 2);
    gather(list, list + (BLOCK << 2), allBlocks + first * rowBytes, rowTags + (first << 2));
  }
}

export function forgetCentres(): void {
  roundingError = rowError;
}

export function setCentre(centre: usize, values: usize): void {
  const to = gridCentres + (centre & ~1) * rowBytes + ((centre & 1) << 2);
  const lost = toGrid(values, -scale, to, 8, centreTags + (centre << 2), <i32>centre);
  roundingError = max(roundingError, rowError + lost);
}

export function tagRow(row: usize, label: usize): void {
  store<i32>(rowTags + (row << 2), (load<i32>(rowTags + (row << 2)) & ~labelMask) | <i32>label);
}
