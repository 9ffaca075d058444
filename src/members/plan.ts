import type { Matrix } from "../core/matrix.ts";
import { type Group, rangeGroup } from "../core/partition.ts";
import { Random } from "../core/random.ts";
import { sameValues } from "./distinct.ts";

/** A member's labels are those of its last assignment pass, and it makes at most this many. */
export const MAX_ITERATIONS = 300;

/** One k-means run, with all its random draws made. */
export interface Member {
  /** The rows that its centres start from: k of them, or fewer if it sees fewer distinct rows. */
  starts: Uint32Array;
  /** The rows that it sees, ascending, or null for all. The others get the label `UNSEEN`. */
  rows: Uint32Array | null;
  /** The columns that it sees, ascending, or null for all. */
  columns: Uint32Array | null;
}

export interface MemberPlan {
  /** The conditioned data (`core/condition.ts`) that the members run on. */
  data: Matrix;
  /** The k that each member drew. */
  ks: Uint8Array;
  /** Whether members see a subset of the rows, and of the columns. */
  resampled: { rows: boolean; columns: boolean };
  /** Makes a member's draws. They depend only on the seed and its number among all the members. */
  member(index: number): Member;
}

export interface PlanSettings {
  members: number;
  /** Plans only these of the members. */
  group?: Group;
  /** The range of their k, from 2 unless it is given. */
  kMin?: number;
  kMax: number;
  seed: number;
  resample?: number;
  resampleColumns?: number;
}

/** A `share` of the numbers below `size`, ascending, or null for all. */
export function drawSubset(random: Random, size: number, share: number, least: number): Uint32Array | null {
  if (share >= 1) return null;
  const subset = random.sample(size, Math.min(size, Math.max(least, Math.floor(size * share))));
  // Marking them sorts them in linear time.
  const isDrawn = new Uint8Array(size);
  for (let at = 0; at < subset.length; at++) isDrawn[subset[at]] = 1;
  for (let item = 0, at = 0; at < subset.length; at += isDrawn[item++]) subset[at] = item;
  return subset;
}

/**
 * Shuffles the rows lazily (Fisher and Yates), keeping each whose values differ from those kept. `places` is
 * 0, 1, 2, … before and after.
 */
function drawStarts(
  random: Random,
  data: Matrix,
  k: number,
  { rows, columns }: Omit<Member, "starts">,
  places: Uint32Array,
): Uint32Array {
  const size = rows ? rows.length : data.rows;
  const starts = new Uint32Array(k);
  let kept = 0;
  let drawn = 0;
  for (; drawn < size && kept < k; drawn++) {
    const other = random.integer(drawn, size - 1);
    const place = places[other];
    places[other] = places[drawn];
    places[drawn] = place;
    const row = rows ? rows[place] : place;
    let at = 0;
    while (at < kept && !sameValues(data, row, starts[at], columns)) at++;
    if (at === kept) starts[kept++] = row;
  }
  // Any later place that changed gave up its own number, which was then drawn.
  for (let at = 0; at < drawn; at++) {
    if (places[at] >= drawn) places[places[at]] = places[at];
    places[at] = at;
  }
  return kept < k ? starts.slice(0, kept) : starts;
}

/** Plans the members. Each draws from its own stream, in this order: k, its rows, its columns, its starts. */
export function planMembers(data: Matrix, settings: PlanSettings): MemberPlan {
  const {
    group: members = rangeGroup(0, settings.members),
    kMin = 2,
    kMax,
    seed,
    resample = 1,
    resampleColumns = 1,
  } = settings;
  const stream = (index: number): Random => new Random(seed, "member", index);
  const places = rangeGroup(0, data.rows);
  const ks = Uint8Array.from(members, (index) => stream(index).integer(kMin, kMax));
  return {
    data,
    ks,
    resampled: { rows: resample < 1, columns: resampleColumns < 1 },
    member(index: number): Member {
      const random = stream(members[index]);
      const k = random.integer(kMin, kMax);
      const rows = drawSubset(random, data.rows, resample, 2);
      const columns = drawSubset(random, data.columns, resampleColumns, 1);
      return { starts: drawStarts(random, data, k, { rows, columns }, places), rows, columns };
    },
  };
}
