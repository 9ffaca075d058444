import { LIMITS } from "../../core/limits.ts";
import type { Message } from "../../core/messages.ts";
import { asFlag, inputError, phrase, reword, toText, warning } from "../../core/messages.ts";
import { pick } from "../../options/sets.ts";
import { CLUSTER, option } from "../../options/table.ts";
import type { ClusterOptions } from "../../run/options.ts";
import { runPipeline } from "../../run/pipeline.ts";
import type { OutputFlags } from "../flags.ts";
import type { TableFlags } from "../input.ts";
import { fileInput, inputFiles } from "../input.ts";
import { jsonLine, openResultDir, reportOn } from "../out/out-dir.ts";
import { printMessages, withProgress } from "../progress.ts";
import { print } from "../stdout.ts";
import { runFiles } from "./files.ts";
import { summarise } from "./summary.ts";

type Flags = TableFlags & Omit<ClusterOptions, "match"> & OutputFlags & { match?: string };

/** The share of its training labels below which a model draws a warning. */
const FAITHFUL = 0.98;

export async function run(file: string, flags: Flags): Promise<void> {
  if (flags.saveConsensus && flags.out === undefined)
    throw inputError(
      "conflicting-options",
    )`${option("saveConsensus")} needs ${option("out")}, the folder to write it to.`;
  const files = runFiles(flags, (result) => reportOn(result, file, flags));
  const write = await openResultDir(
    "run",
    flags,
    files,
    inputFiles([file, ...(flags.match ? [flags.match] : [])], flags),
  );
  await withProgress(async (onProgress, enter) => {
    enter("read");
    let said: Message[] = [];
    const match =
      flags.match === undefined ? undefined : await (await import("../model-file.ts")).readModel(flags.match);
    const result = await runPipeline(
      fileInput(file, flags),
      { ...pick(flags, CLUSTER), match, confidenceByK: flags.out !== undefined, onProgress },
      {
        onTable(table) {
          const texts = new Set(said.map((message) => toText(message)));
          printMessages(table.messages.filter((message) => !texts.has(toText(message))));
          said = table.messages;
        },
      },
    );
    enter("write");
    const { messages = [], easiness } = reword(result, asFlag);
    printMessages([...messages, ...(easiness?.messages ?? [])].filter((each) => !said.includes(each)));
    await write(result);
    const repeated = (flags.out !== undefined && result.model?.repeated) || 1;
    if (repeated < FAITHFUL) {
      const isWide = result.details.table.columns > LIMITS.components;
      const remedy = isWide
        ? phrase` Keep fewer columns with ${option("topVariance")} for a closer one.`
        : "";
      printMessages([
        warning(
          "inexact-model",
        )`To stay small and hold no row, the model repeats only ${Math.floor(100 * repeated)}% of
        these labels.${remedy}`,
      ]);
    }
    print(flags.json ? jsonLine(result) : `${await summarise(result)}\n`);
  }, flags);
}
