/** A file: its path (in Node), its bytes, a `Blob` or `File`, a fetched `Response`, or a stream of bytes. */
export type TableSource =
  | string
  | URL
  | ArrayBuffer
  | ArrayBufferView
  | Blob
  | Response
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array>;
