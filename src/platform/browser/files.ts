import { inputError } from "../../core/messages.ts";
import type { TableSource } from "../../core/source.ts";
import { type Bytes, type Listing, streamChunks } from "../bytes.ts";

/** Browsers have no paths. */
export async function openPath(_path: string | URL): Promise<Bytes> {
  throw inputError("bad-argument")`A browser cannot open a path. Pass a File, bytes, await fetch(url), or
    new Blob([text]) for text.`;
}

export function listFolder(_source: TableSource): Listing | null {
  return null;
}

export function gunzip(bytes: Bytes): AsyncIterable<Uint8Array> {
  const chunks = (async function* () {
    yield* bytes.chunks();
  })();
  const packed = new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  return streamChunks(packed.pipeThrough(new DecompressionStream("gzip")));
}
