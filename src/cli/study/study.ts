import { asFlag, inputError, reword } from "../../core/messages.ts";
import { firstChanged, pick } from "../../options/sets.ts";
import { FILE, STUDY } from "../../options/table.ts";
import { choiceTable, comparisonTable, friedmanTable, methodTable } from "../../report/study/study-tables.ts";
import type { StudyComparison, StudyResult } from "../../study/result.ts";
import { builtInSets, type StudyLists, studySources } from "../../study/study.ts";
import { STUDY_FILES, studyCsvFiles } from "../../study/study-tables.ts";
import type { OutputFlags } from "../flags.ts";
import { inputFiles } from "../input.ts";
import { jsonLine, openOutDir, reportOn } from "../out/out-dir.ts";
import { printMessages, withProgress } from "../progress.ts";
import { print } from "../stdout.ts";
import { figureFiles, formatTable, printPending } from "./output.ts";
import { type FileFlags, namesOf, sourcesOf } from "./sets.ts";

type Flags = FileFlags & StudyLists & OutputFlags;

function checkSets(files: string[], flags: Flags): void {
  if (files.length > 0 && flags.truth === undefined)
    throw inputError("bad-column")`A study needs known classes. Name their column with --truth.`;
  const stray = files.length === 0 && firstChanged(flags, FILE);
  if (stray) throw inputError("conflicting-options")`${stray} is for files. Name one, or leave it out.`;
}

async function outFiles(
  result: StudyResult | StudyComparison,
  files: string[],
  flags: Flags,
): Promise<Record<string, string>> {
  const { studyPage } = await import("../../report/study/study-page.ts");
  return {
    "study.json": jsonLine(result),
    ...studyCsvFiles(result),
    ...(await figureFiles(studyPage(result))),
    "report.html": await reportOn(result, files, flags),
  };
}

export async function runStudy(files: string[], flags: Flags): Promise<void> {
  const names = ["study.json", "report.html", ...STUDY_FILES];
  const write = await openOutDir("study", flags, names, inputFiles(files, flags));
  checkSets(files, flags);
  const sources = files.length > 0 ? await sourcesOf(files, namesOf(files), flags) : builtInSets();
  const options = {
    ...pick(flags, STUDY),
    // The built-in sets bring their own classes.
    truth: files.length > 0 ? flags.truth : undefined,
    // A local study keeps no runs, so its folder takes a study with other settings, as that of `run` does.
    out: flags.executor === "slurm" ? flags.out : undefined,
  };
  const result = await withProgress((onProgress) => studySources(sources, { ...options, onProgress }));
  if ("scripts" in result) return printPending(result, flags);
  printMessages(reword(result, asFlag).messages);
  for (const study of "studies" in result ? result.studies : []) reword(study, asFlag);
  await write(() => outFiles(result, files, flags));
  const tables =
    "studies" in result
      ? [comparisonTable(result)]
      : [choiceTable(result), methodTable(result), friedmanTable(result)];
  print(flags.json ? jsonLine(result) : `${tables.map(formatTable).join("\n\n")}\n`);
}
