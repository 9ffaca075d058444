import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { openPath } from "#platform/files";
import { printable } from "../../core/format.ts";
import { asFlag, inputError, reword } from "../../core/messages.ts";
import { Step } from "../../core/progress.ts";
import { damagedModel, parseModel } from "../../model/parse.ts";
import type { PredictOptions, PredictResult } from "../../model/predict.ts";
import { predictTable } from "../../model/predict.ts";
import { checkOptions, pick } from "../../options/sets.ts";
import { PREDICT } from "../../options/table.ts";
import { labelsCsv } from "../../run/tables.ts";
import type { OutputFlags } from "../flags.ts";
import type { TableFlags } from "../input.ts";
import { inputFiles, readInputFile } from "../input.ts";
import type { FileMakers } from "../out/out-dir.ts";
import { jsonLine, openResultDir } from "../out/out-dir.ts";
import { printMessages, printNotes, withProgress } from "../progress.ts";
import { print } from "../stdout.ts";

type Flags = TableFlags & PredictOptions & OutputFlags;

/** Not `labels.csv` and `result.json`: the folder may well be the run's own. */
const FILES: FileMakers<PredictResult> = { "predictions.csv": labelsCsv, "predictions.json": jsonLine };

async function readModel(path: string): Promise<unknown> {
  const json = await text(Readable.from((await openPath(path)).chunks()));
  try {
    return JSON.parse(json);
  } catch {
    if (/^\s*\{/.test(json)) throw damagedModel("its JSON is cut short or broken");
    throw inputError("bad-model")`${path} is no model. The model.json comes first, and then the table.`;
  }
}

export async function predict(modelPath: string, file: string, flags: Flags): Promise<void> {
  const { threads } = checkOptions(pick(flags, PREDICT), PREDICT);
  const write = await openResultDir("predict", flags, FILES, inputFiles([modelPath, file], flags));
  await withProgress(async (onProgress, enter) => {
    enter("read");
    const { classifier, recipe } = parseModel(await readModel(modelPath));
    const table = await readInputFile(file, flags, { recipe });
    printNotes(table.messages);
    const result = await predictTable(classifier, table, threads, new Step({ onProgress }));
    enter("write");
    printMessages(reword(result, asFlag).messages);
    await write(result);
    if (flags.json) print(jsonLine(result));
    else if (flags.out === undefined) print(printable(labelsCsv(result)));
  }, flags);
}
