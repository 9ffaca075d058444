import { formatCsv } from "../../core/csv.ts";
import { asFlag, inputError, reword } from "../../core/messages.ts";
import { curvesGrid, scoresGrid } from "../../easiness/grids.ts";
import type { ValidateResult } from "../../easiness/result.ts";
import { checkEasinessOptions } from "../../easiness/settings.ts";
import { validatePrepared } from "../../easiness/validate.ts";
import { pick } from "../../options/sets.ts";
import { EASINESS } from "../../options/table.ts";
import type { OutputFlags } from "../flags.ts";
import type { TableFlags } from "../input.ts";
import { inputFiles, readInputFile } from "../input.ts";
import type { FileMakers } from "../out/out-dir.ts";
import { jsonLine, openResultDir, reportOn } from "../out/out-dir.ts";
import { printMessages, withProgress } from "../progress.ts";
import { print } from "../stdout.ts";
import { formatCurves, formatEasiness } from "./summary.ts";

export async function run(
  file: string,
  flags: TableFlags & OutputFlags & { clusters?: string[] },
): Promise<void> {
  const { clusters = [] } = flags;
  const options = pick(flags, EASINESS);
  checkEasinessOptions(options);
  if (clusters.length === 0)
    throw inputError("bad-option")`--clusters needs the names of columns, such as --clusters A,B.`;
  const files: FileMakers<ValidateResult> = {
    "result.json": jsonLine,
    "scores.csv": (result) => formatCsv(...scoresGrid(result)),
    "curves.csv": (result) => formatCsv(...curvesGrid(result)),
    "report.html": (result) => reportOn(result, file, flags),
  };
  const write = await openResultDir("validate", flags, files, inputFiles([file], flags));
  await withProgress(async (onProgress, enter) => {
    enter("read");
    const table = await readInputFile(file, flags, { holdOut: clusters });
    printMessages(table.messages);
    const result = await validatePrepared(table, {
      ...options,
      clusters: table.heldOut ?? clusters,
      onProgress,
    });
    enter("write");
    printMessages(reword(result, asFlag).messages?.filter((each) => !table.messages.includes(each)));
    await write(result);
    print(flags.json ? jsonLine(result) : `${formatEasiness(result)}\n\n${formatCurves(result)}\n`);
  }, flags);
}
