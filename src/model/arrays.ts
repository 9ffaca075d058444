// Typed arrays within JSON: each is an object such as `{ "f64": "…" }`, of little-endian bytes in base64.
import { fromBase64, toBase64 } from "#platform/base64";

const ARRAYS = { f64: Float64Array, f32: Float32Array, u32: Uint32Array };

export function packArrays<Stored>(value: unknown): Stored {
  const text = JSON.stringify(value, (_, own) => {
    const [type] = Object.entries(ARRAYS).find(([, Type]) => own instanceof Type) ?? [];
    return type ? { [type]: toBase64(own) } : own;
  });
  return JSON.parse(text);
}

export function unpackArrays<Value>(stored: unknown): Value {
  return JSON.parse(JSON.stringify(stored), (_, own) => {
    const [type, Type] = Object.entries(ARRAYS).find(([name]) => typeof own?.[name] === "string") ?? [];
    return type && Type ? new Type(fromBase64(own[type]).buffer) : own;
  });
}
