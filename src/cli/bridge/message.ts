// What crosses between the engine and another language: the length of some JSON as a little-endian int32, that JSON
// padded to a multiple of 8 bytes in all, and then arrays. In the JSON an array is { $array: type, offset, length },
// with its offset in bytes from the end of the padding, also a multiple of 8.

const TYPES = {
  f8: Float64Array,
  f4: Float32Array,
  i4: Int32Array,
  u4: Uint32Array,
  u2: Uint16Array,
  u1: Uint8Array,
};

function padded(bytes: number): number {
  return 8 * Math.ceil(bytes / 8);
}

/** The arrays are views of `view`, which starts at a multiple of 8. */
export function decodeMessage(view: Uint8Array): unknown {
  const bytes = Buffer.from(view.buffer, view.byteOffset, view.length);
  const length = bytes.readInt32LE(0);
  const start = bytes.byteOffset + padded(4 + length);
  return JSON.parse(bytes.toString("utf8", 4, 4 + length), (_, value) =>
    value?.$array
      ? new TYPES[value.$array as keyof typeof TYPES](
          bytes.buffer as ArrayBuffer,
          start + value.offset,
          value.length,
        )
      : value,
  );
}

export function encodeMessage(message: unknown): Uint8Array[] {
  const arrays: Uint8Array[] = [];
  let size = 0;
  const json = JSON.stringify(message, (_, value) => {
    const type =
      ArrayBuffer.isView(value) && Object.entries(TYPES).find(([, Type]) => value instanceof Type)?.[0];
    if (!type) return value;
    const { buffer, byteOffset, byteLength, length } = value as Float64Array;
    arrays.push(
      new Uint8Array(buffer, byteOffset, byteLength),
      new Uint8Array(padded(byteLength) - byteLength),
    );
    size += padded(byteLength);
    return { $array: type, offset: size - padded(byteLength), length };
  });
  const length = Buffer.byteLength(json);
  const head = Buffer.alloc(padded(4 + length));
  head.writeInt32LE(length);
  head.write(json, 4);
  return [head, ...arrays];
}

/** Unlike `Buffer.concat`, this starts at a multiple of 8 whatever the size, and JSON does not spell it out. */
export function joinParts(parts: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(parts.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}
