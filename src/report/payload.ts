import { deflateSync, inflateSync } from "fflate/browser";
import { fromBase64, toBase64 } from "#platform/base64";
import type { ValidateResult } from "../easiness/result.ts";
import type { StudyComparison, StudyResult, SweepResult } from "../study/result.ts";
import type { Origin } from "./command.ts";
import type { RunSummary } from "./summary/summary.ts";

/** What a report holds for its script to draw. */
export type Payload = Origin &
  (
    | { kind: "run"; result: RunSummary }
    | { kind: "validate"; result: ValidateResult }
    | { kind: "study"; result: StudyResult | StudyComparison }
    | { kind: "sweep"; result: SweepResult }
  );

function pack({ buffer, byteOffset, byteLength }: ArrayBufferView): string {
  return toBase64(deflateSync(new Uint8Array(buffer, byteOffset, byteLength), { level: 1 }));
}

/** JSON with no `<` in it, so no name can end the element that holds it. Bytes and labels are deflated. */
export function encodePayload(payload: Payload): string {
  const json = JSON.stringify(payload, (_, value) => {
    if (value instanceof Uint16Array) return { $labels: pack(value) };
    return value instanceof Uint8Array ? { $bytes: pack(value) } : value;
  });
  return json.replaceAll("<", "\\u003c");
}

export function decodePayload(text: string): Payload {
  const unpack = (packed: string): Uint8Array => inflateSync(fromBase64(packed));
  return JSON.parse(text, (_, value) => {
    if (typeof value?.$labels === "string") return new Uint16Array(unpack(value.$labels).slice().buffer);
    return typeof value?.$bytes === "string" ? unpack(value.$bytes) : value;
  });
}
