import {
  type Model,
  type PredictOptions,
  type PredictResult,
  predict,
  readTable,
  type TableOptions,
} from "../../src/browser.ts";
import { count, formatShare } from "../../src/core/format.ts";
import { inputError, reword } from "../../src/core/messages.ts";
import { NO_CLUSTER, rowsByCluster, sizesOf, withoutOutliers } from "../../src/core/partition.ts";
import { meanOf } from "../../src/linalg/statistics.ts";
import { DOUBTFUL } from "../../src/model/confidence.ts";
import { modelFromText } from "../../src/model/parse.ts";
import { formatIndex } from "../../src/report/format.ts";
import type { Cell, Page } from "../../src/report/page.ts";
import { clusterColor } from "../../src/report/plot/palette.ts";
import { button, h } from "../../src/report/view/dom.ts";
import { download } from "../../src/report/view/download.ts";
import { showPage } from "../../src/report/view/sections.ts";
import { labelsCsv } from "../../src/run/tables.ts";
import { asField } from "../controls/form.ts";

/** The rows that are listed. The download has them all. */
const LISTED = 20;

const clusterCell = (label: number | null): Cell =>
  label === null ? null : { text: String(label), color: clusterColor(label) };

function predictionPage(
  { labels, confidence, names, outliers = [], warnings }: PredictResult,
  file: string,
): Page {
  const far = new Set(outliers);
  const usual = withoutOutliers(
    Uint16Array.from(labels, (label) => label ?? NO_CLUSTER),
    outliers,
  );
  const clusters = rowsByCluster(usual, sizesOf(usual).length).flatMap((rows, label) => {
    const own = rows.map((row) => confidence[row] ?? 0);
    const doubtful = own.filter((value) => value < DOUBTFUL).length;
    return rows.length > 0
      ? [
          [
            clusterCell(label),
            rows.length,
            formatShare(rows.length / labels.length),
            formatIndex(meanOf(own)),
            doubtful,
          ],
        ]
      : [];
  });
  const first = labels
    .slice(0, LISTED)
    .map((label, row) => [
      names?.[row] ?? String(row + 1),
      clusterCell(label),
      formatIndex(confidence[row]),
      far.has(row) ? "yes" : "",
    ]);
  return {
    title: `${count(labels.length, "new row")}, ${count(far.size, "outlier")}`,
    text: [
      `The rows of ${file}, as the model labels them. An outlier is unlike all that the model was fitted on.`,
    ],
    warnings,
    sections: [
      {
        blocks: [
          {
            title: "The new rows by cluster",
            caption: "Outliers are not counted.",
            header: ["Cluster", "Rows", "Share", "Confidence", "Doubtful"],
            rows: clusters,
          },
          { title: "The first rows", header: ["Row", "Cluster", "Confidence", "Outlier"], rows: first },
        ],
      },
    ],
  };
}

/** Labels a file's rows, and shows them in `view`. It is read as the model's table was, unless `reading` says otherwise. */
export async function showPrediction(
  view: HTMLElement,
  { rows, model: given, reading }: { rows: File; model?: File | Model | null; reading: TableOptions },
  options: PredictOptions,
  goBack?: () => void,
): Promise<void> {
  const model = given instanceof File ? modelFromText(await given.text(), given.name) : given;
  if (!model)
    throw inputError("bad-model")`There is no result to take a model from. Press Run, or open a model.`;
  const { transpose, layer } = model.recipe?.settings ?? {};
  const own = { transpose, ...(/\.h5ad$/i.test(rows.name) && { layer }), ...reading, signal: options.signal };
  const result = reword(await predict(model, await readTable(rows, own), options), asField);
  const save = (): void =>
    download("predictions.csv", new Blob([labelsCsv(result, result.levels)], { type: "text/csv" }));
  const body = h("div");
  view.replaceChildren(
    h(
      "div",
      { className: "choices" },
      button("Download predictions", save),
      goBack && button("Back to the result", goBack),
    ),
    body,
  );
  showPage(body, predictionPage(result, rows.name));
}
