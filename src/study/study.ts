import { openFolder } from "#platform/folder";
import { inputError, type Message, warning, within, withWarnings } from "../core/messages.ts";
import { encodeLabels } from "../core/partition.ts";
import type { Control } from "../core/progress.ts";
import { generate } from "../generate/generate.ts";
import { PAPER_SETS } from "../generate/names.ts";
import { backendWarnings } from "../jobs/execute.ts";
import { checkExecution, type Pending, type Waiting } from "../jobs/execution.ts";
import type { Outcome } from "../jobs/plan.ts";
import { withGiven } from "../options/given.ts";
import { checkOptions, inCommon, type Options, pick } from "../options/sets.ts";
import {
  COLUMNS,
  ENSEMBLES,
  type EXECUTION,
  type FEATURES,
  type HARDWARE,
  option,
  PREPARATION,
  STUDY,
  STUDY_METHOD,
} from "../options/table.ts";
import type { Table } from "../prepare/table.ts";
import {
  type Cell,
  combine,
  executeGrid,
  type Lists,
  planGrid,
  readWith,
  varying,
  withoutRepeats,
} from "./grid.ts";
import { checkOwnTables } from "./own-tables.ts";
import { METHODS, type StudyComparison, type StudyResult, type StudySet } from "./result.ts";
import { areSets, type LabelledSet, type Source, sourceOf } from "./sets.ts";
import { STUDY_FILES, studyCsvFiles } from "./study-tables.ts";
import { summarise, summariseSet } from "./summarise.ts";

/** The options of one study. */
export interface StudyOptions
  extends Options<typeof STUDY_METHOD & typeof HARDWARE & typeof FEATURES & typeof EXECUTION>,
    Control {}

/** The same, where those of the method and of preparation may each be a list. */
export interface StudyLists extends Options<typeof STUDY>, Control {}

function countClasses({ truth }: Table): number {
  if (!truth)
    throw inputError("bad-column")`A study needs known classes. Name their column with ${option("truth")}.`;
  const classes = encodeLabels(truth).values.length;
  if (classes < 2)
    throw inputError("bad-column")`A study needs at least 2 known classes. Check ${option("truth")}.`;
  return classes;
}

function unrankedWarnings({ name, choices }: StudySet): Message[] {
  const method = METHODS.find((choice) => choices[choice].accuracyEnsemble === null);
  if (!method) return [];
  const { k } = choices[method];
  const cause =
    k === null
      ? `there are too few ensembles or members for ${method}`
      : `its ${k} classes are more than Kmax`;
  return [
    warning("doubtful-runs")`${name}: It is left out of the ranks and of Friedman's test, because ${cause}.`,
  ];
}

/** The study of one combination, from each set's run. */
function studyOf(cells: Cell[], outcomes: Outcome[]): StudyResult {
  const sets = cells.map(({ set: name, task: { rows }, columns, table }, at) => {
    const { stability, suggestions, k, accuracy } = outcomes[at];
    return {
      name,
      rows,
      columns,
      ...summariseSet(stability, suggestions, countClasses(table as Table)),
      answer: { k, accuracy },
    };
  });
  const warnings = cells.flatMap(({ set, messages }, at) => [
    ...[...messages, ...outcomes[at].warnings].map((each) => within(set, each)),
    ...unrankedWarnings(sets[at]),
  ]);
  const [{ task, combination }] = cells;
  const prepared = inCommon(cells.map(({ settings }) => settings));
  const options = { method: task.method, ...pick(task, ENSEMBLES), ...prepared, ...combination };
  const figures = {
    formatVersion: 1 as const,
    sets,
    ...summarise(sets),
    backend: outcomes[0].backend,
    options,
  };
  return withWarnings(figures, [...warnings, ...backendWarnings(outcomes)]);
}

export function builtInSets(): Source[] {
  return PAPER_SETS.map((name) => sourceOf({ name, rows: generate(name) }));
}

/** `study`, for sets that are read when they are needed. It writes no tables. */
export async function studySources(
  sources: Source[],
  options: StudyLists,
): Promise<StudyResult | StudyComparison | Pending> {
  const given = checkOptions(options, STUDY);
  checkExecution(given);
  const lists = { method: ["paper"], ...pick(given, { ...STUDY_METHOD, ...PREPARATION }) } as Lists;
  const combinations = combine(lists, sources.length);
  const planned = await planGrid(sources, combinations, {
    columns: pick(given, COLUMNS),
    out: given.out,
    check: countClasses,
  });
  const { cells } = planned;
  const shared = inCommon(cells.map(({ task, settings }) => ({ ...pick(task, STUDY_METHOD), ...settings })));
  const outcomes = await executeGrid(planned, { command: "study", ...shared, ...lists }, options);
  if (!Array.isArray(outcomes)) return outcomes;
  const studies = combinations.map((combination) => {
    const isOwn = (_: unknown, run: number): boolean => cells[run].combination === combination;
    return studyOf(cells.filter(isOwn), outcomes.filter(isOwn));
  });
  const comparison = { formatVersion: 1 as const, grid: varying(lists), studies };
  const said = withoutRepeats(studies.flatMap(({ messages = [] }) => messages));
  const result = studies.length > 1 ? withWarnings(comparison, said) : studies[0];
  return withGiven(result, readWith(cells), given);
}

/**
 * Repeats Kuncheva and Vetrov's experiment: how well each stability index follows accuracy, and how good the k
 * is that it suggests. Without `sets`, it runs on look-alikes of their ten artificial ones. Where an option lists
 * several values, it compares a study for each. With `out` it also writes the tables there as CSV.
 *
 * @example
 * const { friedman } = await study([{ name: "boat", rows: generate("boat") }], { kMax: 8 });
 */
export function study(sets?: readonly LabelledSet[], options?: StudyOptions & Waiting): Promise<StudyResult>;
export function study(sets?: readonly LabelledSet[], options?: StudyOptions): Promise<StudyResult | Pending>;
export function study(
  sets?: readonly LabelledSet[],
  options?: StudyLists & Waiting,
): Promise<StudyResult | StudyComparison>;
export function study(
  sets?: readonly LabelledSet[],
  options?: StudyLists,
): Promise<StudyResult | StudyComparison | Pending>;
export async function study(
  sets?: readonly LabelledSet[],
  options: StudyLists = {},
): Promise<StudyResult | StudyComparison | Pending> {
  if (sets !== undefined && !areSets(sets))
    throw inputError("bad-argument")`A study takes a list of sets, each as { name, rows, truth }.`;
  const given = checkOptions(options, STUDY);
  await checkOwnTables(
    given,
    STUDY_FILES,
    /^(?:set|index|accuracy|k),[a-zA-Z,]*(?:[aA]ccuracy|[pP]airwise|rank|statistic)/,
  );
  const result = await studySources(sets?.map(sourceOf) ?? builtInSets(), options);
  if (given.out && !("scripts" in result)) {
    const folder = openFolder(given.out);
    for (const [name, text] of Object.entries(studyCsvFiles(result))) await folder.write(name, text);
  }
  return result;
}
