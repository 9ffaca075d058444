import { toBase64 as encode } from "@exodus/bytes/base64.js";

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const bytes = atob(text);
  return new Uint8Array(bytes.length).map((_, at) => bytes.charCodeAt(at));
}

export function toBase64({ buffer, byteOffset, byteLength }: ArrayBufferView): string {
  return encode(new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength));
}
