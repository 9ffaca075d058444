import type { Backend } from "../backend/backend.ts";
import { type LabelSet, seenLabels, UNSEEN, wholeGroup } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";

/** Cells of the count matrix held at a time. */
const BAND_CELLS = 1 << 22;

/**
 * Visits each row of the count matrix of all of `labels`. Per column, `together` counts the partitions that
 * join the two rows, and `seen` those that saw both.
 */
export async function scanCounts(
  backend: Backend,
  labels: LabelSet,
  visit: (row: number, together: Uint32Array, seen: Uint32Array) => void,
  step: Step,
): Promise<void> {
  const { rows } = labels;
  const group = wholeGroup(labels);
  const always = new Uint32Array(rows).fill(labels.count);
  const loaded = [await backend.load(labels)];
  try {
    if (labels.data.includes(UNSEEN)) loaded.push(await backend.load(seenLabels(labels)));
    const height = Math.ceil(BAND_CELLS / rows);
    for (let first = 0; first < rows; first += height) {
      const count = Math.min(height, rows - first);
      const [together, seen] = await Promise.all(
        loaded.map((each) => each.counts(group, first, count, step.silent())),
      );
      for (let at = 0; at < count; at++) {
        const span = [at * rows, (at + 1) * rows];
        visit(first + at, together.subarray(...span), seen?.subarray(...span) ?? always);
      }
      step.report((first + count) / rows);
    }
  } finally {
    for (const each of loaded) each.dispose();
  }
}
