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

/** JSON with no `<` in it, so no name can end the element that holds it. Bytes are deflated. */
export function encodePayload(payload: Payload): string {
  const json = JSON.stringify(payload, (_, value) =>
    value instanceof Uint8Array ? { $bytes: toBase64(deflateSync(value, { level: 1 })) } : value,
  );
  return json.replaceAll("<", "\\u003c");
}

export function decodePayload(text: string): Payload {
  return JSON.parse(text, (_, value) =>
    typeof value?.$bytes === "string" ? inflateSync(fromBase64(value.$bytes)) : value,
  );
}
