import { asFlag, reword } from "../../core/messages.ts";
import { pick } from "../../options/sets.ts";
import { SWEEP } from "../../options/table.ts";
import { combinationTable } from "../../report/study/sweep-summary.ts";
import type { SweepResult } from "../../study/result.ts";
import { type SweepOptions, sweepSources } from "../../study/sweep.ts";
import type { OutputFlags } from "../flags.ts";
import { inputFiles } from "../input.ts";
import { jsonLine, openOutDir, reportOn } from "../out/out-dir.ts";
import { printMessages, withProgress } from "../progress.ts";
import { print } from "../stdout.ts";
import { figureFiles, formatTable, printPending } from "./output.ts";
import { type FileFlags, namesOf, sourcesOf } from "./sets.ts";

type Flags = FileFlags & SweepOptions & OutputFlags;

/** Without the timings and the memory, the same command prints the same bytes. */
function toJson(result: SweepResult): string {
  return jsonLine({ ...result, runs: result.runs.map(({ seconds: _, peakMemoryMb: __, ...run }) => run) });
}

/** All but `sweep.csv`, which the library writes. */
async function outFiles(result: SweepResult, files: string[], flags: Flags): Promise<Record<string, string>> {
  const { sweepPage } = await import("../../report/study/sweep-page.ts");
  return { ...(await figureFiles(sweepPage(result))), "report.html": await reportOn(result, files, flags) };
}

export async function runSweep(files: string[], flags: Flags): Promise<void> {
  const write = await openOutDir("sweep", flags, ["report.html"], inputFiles(files, flags), ["sweep.csv"]);
  const sources = await sourcesOf(files, files.length > 1 ? namesOf(files) : [""], flags);
  const result = await withProgress((onProgress) =>
    sweepSources(sources, { ...pick(flags, SWEEP), onProgress }),
  );
  if ("scripts" in result) return printPending(result, flags);
  printMessages(reword(result, asFlag).messages);
  await write(() => outFiles(result, files, flags));
  print(flags.json ? toJson(result) : `${formatTable(combinationTable(result))}\n`);
}
