import { type Labels, sizesOf } from "../../core/partition.ts";
import { PALETTE } from "../plot/palette.ts";

/** How many rows go from a cluster at one k to a cluster at the next. */
export type Flow = [from: number, to: number, rows: number];

/** The flows between two cuts, largest first. */
export function flowsBetween(before: Labels, after: Labels): Flow[] {
  const width = sizesOf(after).length;
  const counts = new Uint32Array(sizesOf(before).length * width);
  const cells: number[] = [];
  for (let row = 0; row < before.length; row++) {
    const cell = before[row] * width + after[row];
    if (counts[cell]++ === 0) cells.push(cell);
  }
  return cells
    .map((cell): Flow => [Math.floor(cell / width), cell % width, counts[cell]])
    .sort((a, b) => b[2] - a[2]);
}

/** Each cluster of `count` takes the colour of the neighbour it shares most with, or else the first free one. */
function inherit(colors: number[], pairs: number[][], count: number): number[] {
  const inherited = new Array<number>(count).fill(-1);
  const used = new Set<number>();
  for (const [giver, taker] of pairs) {
    // Colours repeat along the palette, so clusters that could all have their own must not take two of one.
    const color = count <= PALETTE.length ? colors[giver] % PALETTE.length : colors[giver];
    if (inherited[taker] >= 0 || used.has(color)) continue;
    inherited[taker] = color;
    used.add(color);
  }
  let free = 0;
  return inherited.map((color) => {
    if (color >= 0) return color;
    while (used.has(free)) free++;
    return free++;
  });
}

/**
 * Per cut, each cluster's place in the palette. Clusters are numbered by size, so their numbers jump about as k
 * changes; their colours should not. In the cut at `anchor`, colour and number are the same.
 */
export function lineageColors(
  cuts: { sizes: number[]; flows: Flow[] }[],
  anchor: number,
  numbers?: number[],
): number[][] {
  const colors = cuts.map(({ sizes }) => sizes.map((_, cluster) => cluster));
  if (numbers) colors[anchor] = numbers;
  for (let at = anchor + 1; at < cuts.length; at++) {
    colors[at] = inherit(colors[at - 1], cuts[at].flows, cuts[at].sizes.length);
  }
  for (let at = anchor - 1; at >= 0; at--) {
    const backwards = cuts[at + 1].flows.map(([from, to]) => [to, from]);
    colors[at] = inherit(colors[at + 1], backwards, cuts[at].sizes.length);
  }
  return colors;
}
