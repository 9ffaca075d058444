import { type Partitions, partitionAt } from "../../core/partition.ts";
import { fitting, ranges } from "./budget.ts";
import type { Gpu } from "./gpu.ts";

/** Bytes that cross to or from the device at a time, which bounds the copies made on the way. */
const TRANSFER_BYTES = 2 ** 24;

/** The labels of the members `from..to`. */
export interface Page {
  from: number;
  to: number;
  buffer: GPUBuffer;
}

/** Partitions on the device, a byte a label, in as many pages as the adapter's limits call for. */
export interface LabelStore {
  rows: number;
  /** Words per partition. */
  stride: number;
  /** Bits that tell the labels apart. Partitions with `UNSEEN` labels are never compared here. */
  planes: number;
  /** No label reaches this. */
  labels: number;
  pages: Page[];
}

interface Shape {
  rows: number;
  count: number;
  highestLabel: number;
}

export async function createStore(gpu: Gpu, { rows, count, highestLabel }: Shape): Promise<LabelStore> {
  const stride = Math.ceil(rows / 4);
  const spans = ranges(count, fitting(gpu.budget.piece, 4 * stride));
  const buffers = await gpu.allocate(spans.map(([from, to]) => (to - from) * 4 * stride));
  const pages = spans.map(([from, to], at) => ({ from, to, buffer: buffers[at] }));
  const planes = Math.max(1, 32 - Math.clz32(highestLabel));
  return { rows, stride, planes, labels: highestLabel + 1, pages };
}

export function releaseStore(gpu: Gpu, store: LabelStore): void {
  gpu.release(store.pages.map((page) => page.buffer));
}

/** The bits that any label sets, which no label passes. */
function bitsOf(labels: Uint8Array): number {
  const isAligned = labels.byteOffset % 4 === 0;
  const words = new Int32Array(
    labels.buffer,
    isAligned ? labels.byteOffset : 0,
    isAligned ? labels.length >>> 2 : 0,
  );
  let bits = 0;
  for (let at = 0; at < words.length; at++) bits |= words[at];
  for (let at = 4 * words.length; at < labels.length; at++) bits |= labels[at];
  return (bits | (bits >> 8) | (bits >> 16) | (bits >> 24)) & 255;
}

export async function uploadLabels(gpu: Gpu, labels: Partitions): Promise<LabelStore> {
  const { data, rows, count } = labels;
  const store = await createStore(gpu, { rows, count, highestLabel: bitsOf(data.subarray(0, rows * count)) });
  const bytes = 4 * store.stride;
  for (const page of store.pages) {
    for (const [from, to] of ranges(page.to - page.from, fitting(TRANSFER_BYTES, bytes))) {
      const padded = new Uint8Array((to - from) * bytes);
      for (let at = from; at < to; at++) padded.set(partitionAt(labels, page.from + at), (at - from) * bytes);
      gpu.write(page.buffer, padded, from * bytes);
    }
  }
  return store;
}

/** Copies `count` partitions of one page, from `first` on, to their places in `labels`. */
export async function downloadLabels(
  gpu: Gpu,
  page: Page,
  first: number,
  count: number,
  labels: Partitions,
): Promise<void> {
  const bytes = 4 * Math.ceil(labels.rows / 4);
  for (const [from, to] of ranges(count, fitting(TRANSFER_BYTES, bytes))) {
    const copy = (words: Uint32Array): void => {
      for (let at = from; at < to; at++) {
        partitionAt(labels, first + at).set(new Uint8Array(words.buffer, (at - from) * bytes, labels.rows));
      }
    };
    await gpu.read(page.buffer, copy, {
      offset: (first - page.from + from) * bytes,
      size: (to - from) * bytes,
    });
  }
}
