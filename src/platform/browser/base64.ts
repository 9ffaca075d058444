import { fromBase64 as decode, toBase64 as encode } from "@exodus/bytes/base64.js";

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return new Uint8Array(decode(text));
}

export function toBase64({ buffer, byteOffset, byteLength }: ArrayBufferView): string {
  return encode(new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength));
}
