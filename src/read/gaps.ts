// Rows that are no items leave the frame, and come back as null labels.
import { quote } from "../core/format.ts";
import { rangeGroup } from "../core/partition.ts";
import type { Frame, FrameColumn, Gap } from "./frame.ts";

/** Per item, its index among items and gaps. */
export function itemPlaces({ rows, gaps }: Pick<Frame, "rows" | "gaps">): Uint32Array {
  let passed = 0;
  return new Uint32Array(rows).map((_, row) => {
    while (gaps[passed]?.at === row + passed) passed++;
    return row + passed;
  });
}

/** Where a row is in the file, for a message: "row 4 (line 5)". */
export function placeOf(frame: Frame, row: number): string {
  const origin = frame.origins?.values[row];
  const shown = typeof origin === "string" ? quote(origin) : origin;
  return `row ${itemPlaces(frame)[row] + 1}${shown === undefined ? "" : ` (${frame.origins?.noun} ${shown})`}`;
}

/** The items' names, with those of the gaps between them. */
export function namesWithGaps(names: string[], frame: Frame): string[] {
  const all = new Array<string>(frame.rows + frame.gaps.length);
  for (const [row, at] of itemPlaces(frame).entries()) all[at] = names[row];
  for (const { at, name } of frame.gaps) all[at] = name;
  return all;
}

/** Makes gaps of the rows in `names`, in place. Those after the last item need no place kept. */
export function withoutRows(frame: Frame, names: Map<number, string>): Frame {
  const kept = rangeGroup(0, frame.rows).filter((row) => !names.has(row));
  const places = itemPlaces(frame);
  const gaps: Gap[] = [...frame.gaps, ...Array.from(names, ([row, name]) => ({ at: places[row], name }))];
  const shorten = (column: FrameColumn): FrameColumn => {
    const { numbers, texts } = column;
    for (let row = 0; row < kept.length; row++) numbers[row] = numbers[kept[row]];
    const left = texts && Array.from(kept, (row) => texts[row]);
    return { ...column, numbers: numbers.subarray(0, kept.length), texts: left?.some(Boolean) ? left : null };
  };
  return {
    ...frame,
    rows: kept.length,
    columns: frame.columns.map(shorten),
    gaps: gaps.filter(({ at }) => at < places[kept[kept.length - 1]]).sort((a, b) => a.at - b.at),
    origins: frame.origins && {
      ...frame.origins,
      values: Array.from(kept, (row) => frame.origins?.values[row] ?? ""),
    },
  };
}
