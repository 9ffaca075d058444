import { gunzip, openPath } from "#platform/files";
import { InputError, inputError } from "../../core/messages.ts";
import type { TableSource } from "../../core/source.ts";
import { type Bytes, streamChunks } from "../../platform/bytes.ts";
import { checkUnpacked } from "../size.ts";

const CHUNK = 1 << 16;
/** The most that is held in memory at once, and the most that is unpacked as a stream. */
const MOST_HELD = 2 ** 31 - 1;
const MOST_STREAMED = 2 ** 33;

function tooLarge(): InputError {
  return inputError("past-limit")`The input is larger than 2 GB, the limit for all but a CSV file. Save it
    as one.`;
}

function inMemory(parts: Uint8Array[]): Bytes {
  return {
    size: parts.reduce((size, part) => size + part.length, 0),
    *chunks() {
      for (const part of parts)
        for (let at = 0; at < part.length; at += CHUNK) yield part.subarray(at, at + CHUNK);
    },
  };
}

async function collect(chunks: AsyncIterable<unknown> | Iterable<unknown>, signal?: AbortSignal) {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    signal?.throwIfAborted();
    const part = typeof chunk === "string" ? new TextEncoder().encode(chunk) : chunk;
    if (!ArrayBuffer.isView(part))
      throw inputError("bad-argument")`A stream that is read as a table must give bytes.`;
    size += part.byteLength;
    if (size > MOST_HELD) throw tooLarge();
    parts.push(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  }
  return parts;
}

export async function openSource(source: TableSource, signal?: AbortSignal): Promise<Bytes> {
  if (typeof source === "string" || source instanceof URL) return openPath(source);
  if (source instanceof ArrayBuffer) return inMemory([new Uint8Array(source)]);
  if (ArrayBuffer.isView(source)) {
    return inMemory([new Uint8Array(source.buffer, source.byteOffset, source.byteLength)]);
  }
  if (source && typeof source === "object") {
    if (Symbol.asyncIterator in source) return inMemory(await collect(source, signal));
    if ("getReader" in source)
      return inMemory(await collect(streamChunks(source as unknown as ReadableStream), signal));
    if ("stream" in source) return inMemory(await collect(streamChunks(source.stream()), signal));
    if ("ok" in source) {
      if (!source.ok)
        throw inputError("unreadable-file")`Fetching the table failed with status ${source.status}.`;
      return openSource(source.body ?? new ArrayBuffer(0), signal);
    }
  }
  throw inputError("bad-argument")`A table is read from a path, bytes, a Blob or File, a Response or a
    stream.`;
}

/** The contents of a gzip file, unpacked afresh on each pass. `size` stays that of the packed file. */
export function unpack(packed: Bytes): Bytes {
  return {
    size: packed.size,
    async *chunks() {
      let [consumed, unpacked] = [0, 0];
      async function* chunks(): AsyncIterable<Uint8Array> {
        for await (const chunk of packed.chunks()) {
          consumed += chunk.length;
          yield chunk;
        }
      }
      try {
        for await (const chunk of gunzip({ size: packed.size, chunks })) {
          unpacked += chunk.length;
          checkUnpacked(unpacked, consumed, MOST_STREAMED);
          yield chunk;
        }
      } catch (error) {
        throw damaged("gzip", error);
      }
    },
  };
}

function join(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** At least the first `length` bytes, where there are that many. */
export async function firstBytes(bytes: Bytes, length: number): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bytes.chunks()) {
    parts.push(chunk.subarray(0, length));
    size += chunk.length;
    if (size >= length) break;
  }
  return join(parts);
}

export async function allBytes(bytes: Bytes, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
  if (bytes.size > MOST_HELD) throw tooLarge();
  return join(await collect(bytes.chunks(), signal));
}

/** A library's failure on a file, as bad input. */
export function damaged(format: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const cause = (error instanceof Error ? error.message : String(error)).replace(/[\s\p{Cc}]+/gu, " ");
  return inputError("unreadable-file")`The ${format} file is truncated or damaged (${cause.slice(0, 120)}).
    Save or download it again.`;
}
