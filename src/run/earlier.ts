// The rows of a run as the model that `match` names sees them.
import { count } from "../core/format.ts";
import { errorWithin, warning, within } from "../core/messages.ts";
import type { Step } from "../core/progress.ts";
import { parseModel } from "../model/parse.ts";
import { whyNotAlign } from "../model/place.ts";
import { type PredictResult, predictSource } from "../model/predict.ts";
import type { Source } from "../prepare/table.ts";
import type { Earlier } from "./changes.ts";
import type { ClusterOptions } from "./options.ts";

const PLACE = "In matching the earlier model";

function knownLabels({ labels, outliers = [] }: PredictResult): Earlier["labels"] {
  const known = [...labels];
  for (const row of outliers) known[row] = null;
  return known;
}

/** Where most rows are unlike the model's, they may come from another batch, and are aligned if that mends it. */
async function see(source: Source, { match, threads }: ClusterOptions, step: Step): Promise<Earlier> {
  const model = parseModel(match);
  const options = { threads, missing: model.recipe.settings.missing === "auto" ? "auto" : "mean" } as const;
  const plain = await predictSource(model, source, options, step);
  const [rows, far] = [plain.labels.length, plain.outliers?.length ?? 0];
  const aligned =
    2 * far > rows &&
    !whyNotAlign(model) &&
    (await predictSource(model, source, { ...options, align: true }, step));
  const isMended = aligned && 2 * (aligned.outliers?.length ?? 0) < far;
  const unlike = warning(
    "unlike-training",
  )`${count(far)} of ${count(rows)} rows lie far from all that it was fitted on,
    so ${isMended ? "they were aligned to its rows first" : "their clusters get new numbers"}.`;
  const said = [
    ...(plain.messages ?? []).filter(({ code }) => code === "absent-columns"),
    ...(2 * far > rows ? [unlike] : []),
  ];
  return {
    labels: knownLabels(isMended ? aligned : plain),
    sizes: model.numbering?.sizes ?? [...model.classifier.sizes],
    messages: said.map((message) => within(PLACE, message)),
  };
}

export function seeAsEarlier(...given: Parameters<typeof see>): ReturnType<typeof see> {
  return see(...given).catch((error) => Promise.reject(errorWithin(PLACE, error)));
}
