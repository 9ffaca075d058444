import { printable } from "../../core/format.ts";
import { asFlag, reword } from "../../core/messages.ts";
import { Step } from "../../core/progress.ts";
import { parseModel } from "../../model/parse.ts";
import type { PredictOptions, PredictResult } from "../../model/predict.ts";
import { predictSource } from "../../model/predict.ts";
import { checkOptions, pick } from "../../options/sets.ts";
import { PREDICT } from "../../options/table.ts";
import { readSource } from "../../prepare/read-table.ts";
import { labelsCsv } from "../../run/tables.ts";
import type { OutputFlags } from "../flags.ts";
import type { TableFlags } from "../input.ts";
import { fileInput, inputFiles } from "../input.ts";
import { readModel } from "../model-file.ts";
import type { FileMakers } from "../out/out-dir.ts";
import { jsonLine, openResultDir } from "../out/out-dir.ts";
import { printMessages, printNotes, withProgress } from "../progress.ts";
import { print } from "../stdout.ts";

type Flags = TableFlags & PredictOptions & OutputFlags & { levels?: boolean };

export async function predict(modelPath: string, file: string, flags: Flags): Promise<void> {
  const options = checkOptions(pick(flags, PREDICT), PREDICT);
  const csvOf = (result: PredictResult): string => labelsCsv(result, flags.levels ? result.levels : []);
  // Not `labels.csv` and `result.json`: the folder may well be the run's own.
  const files: FileMakers<PredictResult> = { "predictions.csv": csvOf, "predictions.json": jsonLine };
  const write = await openResultDir("predict", flags, files, inputFiles([modelPath, file], flags));
  await withProgress(async (onProgress, enter) => {
    enter("read");
    const model = parseModel(await readModel(modelPath));
    const input = fileInput(file, flags);
    const source = await readSource(input.file, { ...input.options, recipe: model.recipe });
    const result = await predictSource(model, source, options, new Step({ onProgress }), printNotes);
    enter("write");
    printMessages(reword(result, asFlag).messages);
    await write(result);
    if (flags.json) print(jsonLine(result));
    else if (flags.out === undefined) print(printable(csvOf(result)));
  }, flags);
}
