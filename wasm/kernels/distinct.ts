// Sorts rows by their labels, one partition at a time (a radix sort from the first partition on). Rows that
// have agreed so far form a run; each run is sorted stably, so its first row stays its lowest.
import { reserve, reserveRange } from "../common/heap";

let order: usize = 0; // the sorted rows, u32
let firsts: usize = 0; // per place, a byte: 1 where a run starts
let runs: usize = 0; // start and end of each run longer than one row
let nextRuns: usize = 0;
let runsEnd: usize = 0;
let sorted: usize = 0;
let places: usize = 0;
let seen: usize = 0;

export function startSort(rows: usize): void {
  order = reserveRange(rows);
  firsts = reserve(rows);
  runs = reserve(rows << 2);
  nextRuns = reserve(rows << 2);
  sorted = reserve(rows << 2);
  places = reserve(256 << 2);
  seen = reserve(256);
  store<u8>(firsts, 1);
  store<u32>(runs, order);
  store<u32>(runs, order + (rows << 2), 4);
  runsEnd = runs + 8;
}

/** Splits one run by label, appends its longer parts at `out`, and returns the new end of that list. */
function split(labels: usize, start: usize, end: usize, out: usize): usize {
  let kinds: usize = 0;
  for (let at = start; at < end; at += 4) {
    const label = <usize>load<u8>(labels + load<u32>(at));
    const size = load<u32>(places + (label << 2));
    store<u8>(seen + kinds, label);
    kinds += <usize>(size == 0);
    store<u32>(places + (label << 2), size + 4);
    store<u32>(sorted + at - start, load<u32>(at));
  }
  let place = start;
  let listEnd = out;
  for (let kind: usize = 0; kind < kinds; kind++) {
    const slot = places + ((<usize>load<u8>(seen + kind)) << 2);
    const size = load<u32>(slot);
    store<u32>(slot, place);
    store<u8>(firsts + ((place - order) >> 2), 1);
    store<u32>(listEnd, place);
    place += size;
    store<u32>(listEnd, place, 4);
    listEnd += (<usize>(size > 4)) << 3;
  }
  for (let at = sorted; at < sorted + end - start; at += 4) {
    const slot = places + ((<usize>load<u8>(labels + load<u32>(at))) << 2);
    store<u32>(load<u32>(slot), load<u32>(at));
    store<u32>(slot, load<u32>(slot) + 4);
  }
  for (let kind: usize = 0; kind < kinds; kind++)
    store<u32>(places + ((<usize>load<u8>(seen + kind)) << 2), 0);
  return listEnd;
}

function sortByOne(labels: usize): void {
  let out = nextRuns;
  for (let run = runs; run < runsEnd; run += 8) {
    const start = load<u32>(run);
    const end = load<u32>(run, 4);
    const label = load<u8>(labels + load<u32>(start));
    let at = start + 4;
    while (at < end && load<u8>(labels + load<u32>(at)) == label) at += 4;
    if (at < end) out = split(labels, start, end, out);
    else {
      store<u64>(out, load<u64>(run));
      out += 8;
    }
  }
  const spare = runs;
  runs = nextRuns;
  nextRuns = spare;
  runsEnd = out;
}

/** Sorts by `count` more partitions of `length` labels. Returns whether any rows still agree. */
export function sortBy(labels: usize, count: usize, length: usize): bool {
  for (let at: usize = 0; at < count && runsEnd > runs; at++) sortByOne(labels + at * length);
  return runsEnd > runs;
}

/**
 * Turns the sorted rows into leaves, numbered by first row, and returns how many there are. Writes as u32 each
 * row's leaf, each leaf's first row and weight, and the leaves in sorted order.
 */
export function numberLeaves(
  rows: usize,
  leafOf: usize,
  firstRows: usize,
  weights: usize,
  leafOrder: usize,
): usize {
  let run: u32 = 0;
  for (let place: usize = 0; place < rows; place++) {
    run += load<u8>(firsts + place);
    store<u32>(leafOf + (load<u32>(order + (place << 2)) << 2), run - 1);
  }
  memory.fill(leafOrder, 255, run << 2);
  let leaves: u32 = 0;
  for (let row: usize = 0; row < rows; row++) {
    const slot = leafOrder + (load<u32>(leafOf + (row << 2)) << 2);
    const leaf = min(load<u32>(slot), leaves);
    store<u32>(firstRows + (leaves << 2), row);
    leaves += <u32>(leaf == leaves);
    store<u32>(slot, leaf);
    store<u32>(leafOf + (row << 2), leaf);
    store<u32>(weights + (leaf << 2), load<u32>(weights + (leaf << 2)) + 1);
  }
  return leaves;
}
