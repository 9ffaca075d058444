import { count, quote } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import { inputError } from "../core/messages.ts";
import type { Partitions } from "../core/partition.ts";
import { emptyPartitions, encodeLabels, partitionAt } from "../core/partition.ts";
import { option } from "../options/table.ts";
import type { Frame, FrameColumn } from "../read/frame.ts";
import { placeOf } from "../read/gaps.ts";
import { labelTexts } from "../read/values.ts";

function encodePartition(frame: Frame, column: FrameColumn): Int32Array {
  const { codes, values } = encodeLabels(column.texts ? labelTexts(column) : column.numbers);
  const name = quote(column.name);
  if (codes.includes(-1)) {
    throw inputError("missing-cell")`The partition ${name} has no label in
      ${placeOf(frame, codes.indexOf(-1))}. Every row needs one.`;
  }
  const fraction = column.numbers.findIndex((value) => value % 1 !== 0 && !Number.isNaN(value));
  if (fraction >= 0 && values.length * 2 > frame.rows) {
    throw inputError("bad-column")`The column ${name} holds measurements, such as
      ${column.numbers[fraction]}, not labels. Leave it out with ${option("exclude")}, or leave out
      ${option("fromLabels")}.`;
  }
  if (values.length > LIMITS.kMax) {
    throw inputError("past-limit")`The partition ${name} has ${count(values.length)} labels, and the limit
      is ${LIMITS.kMax}. If it is no partition, name it with ${option("id")} or ${option("exclude")}.`;
  }
  return codes;
}

/** Takes columns as partitions of the frame's rows, with numbers or text as labels. */
export function encodePartitions(frame: Frame, columns: FrameColumn[]): Partitions {
  if (columns.length === 0)
    throw inputError("nothing-to-cluster")`The table has no column left to read as a partition.`;
  const partitions = emptyPartitions(frame.rows, columns.length);
  for (const [at, column] of columns.entries())
    partitionAt(partitions, at).set(encodePartition(frame, column));
  return partitions;
}
