// From what was read to a table that is ready to cluster, in two stages: choosing its rows and columns, and its steps.

import { count, listNames, quote } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import { type Message, note, warning } from "../core/messages.ts";
import { omit, pick } from "../options/sets.ts";
import { COLUMNS, option, PREPARATION, TABLE } from "../options/table.ts";
import type { Frame, FrameColumn } from "../read/frame.ts";
import { itemPlaces, namesWithGaps, placeOf } from "../read/gaps.ts";
import { DURATION } from "../read/quantities.ts";
import { tooManyRows } from "../read/size.ts";
import { keep, keepRows, levelTexts, survey } from "../read/values.ts";
import { partMessages, telling } from "./decisions.ts";
import { type Inputs, readAfresh, readByRecipe, withMethod } from "./inputs.ts";
import { joinFrames } from "./join.ts";
import { findPairwise, type Pairwise } from "./pairwise.ts";
import { encodePartitions } from "./partitions.ts";
import { lastFilling, reduceHere } from "./pending.ts";
import { fitRecipe, repeatRecipe } from "./recipe.ts";
import { assignRoles, type Roles } from "./roles.ts";
import type { Densified } from "./sparse/densify.ts";
import { planReduction } from "./sparse/reduction.ts";
import { withoutSymbols } from "./symbols.ts";
import type { PrepareOptions, Source, Table } from "./table.ts";

const READINGS = { "%": "percentages as shares (5% is 0.05)", [DURATION]: "durations as seconds" };

/** The rows and columns that will be clustered. */
export interface Chosen extends Inputs {
  source: Source;
  frame: Densified;
  roles: Roles;
  pairwise?: Pairwise | null;
  joined: number;
  options: PrepareOptions;
  /** The parts of the table that no step changes. */
  known: Pick<Table, "rows" | "inputRows" | "kept" | "names" | "truth">;
}

function chooseInputs(
  frame: Frame,
  roles: Roles,
  options: PrepareOptions,
  joined: number,
): Inputs & Pick<Chosen, "pairwise"> {
  if (options.fromLabels) return { inputs: [], kept: null, asked: {} };
  if (options.recipe) return readByRecipe(frame, roles, options.recipe, options);
  const asked = withMethod(options);
  const pairs = joined === 0 && findPairwise(frame, roles, asked);
  return pairs
    ? { inputs: pairs.inputs, kept: null, asked, pairwise: pairs.kind }
    : readAfresh(frame, roles, options);
}

/** Applies the options that name columns, and the rule for missing cells. */
export function choose(source: Source, given: PrepareOptions): Chosen {
  const options = withoutSymbols(given, source.frame);
  if (source.frame.rows > LIMITS.rows) throw tooManyRows();
  const frame = joinFrames(source, options);
  const roles = assignRoles(frame, source.annotations, options);
  const read = chooseInputs(
    frame.sampled ? { ...frame, rows: frame.sampled.rows } : frame,
    roles,
    options,
    source.joined.length,
  );
  const places = frame.gaps.length > 0 ? itemPlaces(frame) : null;
  const known = {
    rows: read.kept?.length ?? frame.rows,
    inputRows: frame.rows + frame.gaps.length,
    kept: places ? (read.kept?.map((row) => places[row]) ?? places) : read.kept,
    names: roles.names && places ? namesWithGaps(roles.names, frame) : roles.names,
    truth: roles.truth && keep(roles.truth, read.kept),
  };
  return { ...read, source, frame, roles, joined: source.joined.length, options, known };
}

/** Each row's batch. A row that has none is in a batch of such rows. */
function batchesOf({ frame, roles: { batch }, kept, options }: Chosen): Table["batches"] {
  const fitted = options.recipe?.settings.batch;
  if (options.method === "later") return undefined;
  if (!batch) {
    if (fitted && !options.align)
      frame.messages.push(
        note`There is no column ${quote(fitted)}, so each row is corrected as the batch that it is nearest to.`,
      );
    return undefined;
  }
  const said = note`Removed the differences between the batches in ${quote(batch.name)}. ${option("batch", "none")} keeps them.`;
  const reason = options.batch ? "as asked" : `the column ${quote(batch.name)} names batches`;
  const labels = keep(levelTexts(batch), kept).map((label) => label ?? "");
  const step = options.recipe?.steps.find((own) => own.step === "batch");
  const unknown = step
    ? [...new Set(labels)].filter((label) => !step.batches.some(({ name }) => name === label))
    : [];
  if (!step) frame.messages.push(telling(said, "batch", reason, [batch.name], !options.batch));
  else if (unknown.length > 0 && !options.align) {
    frame.messages.push(warning(
      "unlike-training",
    )`The model never saw the batch ${listNames(unknown)}, so each
      of its rows is corrected as the batch that it is nearest to.`);
  }
  return labels;
}

/** The parts of a table that its features, or its ready-made partitions, decide, and what was read, in words. */
type Contents = Omit<Table, keyof Chosen["known"] | "others" | "given" | "asked" | "messages"> & {
  what: string;
};

/** Null where the steps turn out to need all the rows of a sparse matrix in full. */
function featureContents(chosen: Chosen): Contents | null {
  const { frame, inputs, kept, asked, options } = chosen;
  const place = (row: number): string => placeOf(frame, kept ? kept[row] : row);
  const context = {
    place,
    messages: frame.messages,
    keepsGaps:
      asked.missing === "auto" && (!options.align || lastFilling(chosen.recipe?.steps ?? []).length > 0),
    isCohort: options.align,
  };
  for (const [unit, reading] of Object.entries(READINGS)) {
    const having = inputs.filter(
      ({ source, column }) => column.kind === "number" && survey(source, frame.style).units.has(unit),
    );
    if (having.length > 0)
      frame.messages.push(note`Read ${reading} in ${listNames(having.map(({ source }) => source.name))}.`);
  }
  const made = chosen.recipe ? repeatRecipe(chosen, chosen.recipe, context) : fitRecipe(chosen, context);
  const {
    features: { data, columns, variables },
    pending,
    recipe,
    originals,
    outliers,
    rivals,
    decisions,
  } = made;
  const sources = options.recipe
    ? inputs.map(({ source }) => source)
    : recipe.layout.places.map((at) => frame.columns[at]);
  const reduction = frame.sampled && planReduction(recipe, sources, frame.sampled);
  if (reduction === null) return null;
  const batches = batchesOf(chosen);
  return {
    data,
    columns,
    features: variables.map(({ name }) => name),
    unreduced: null,
    ...(pending.length > 0 && { pending }),
    ...(batches && { batches }),
    originals,
    recipe,
    ...(chosen.absent && { absent: chosen.absent }),
    rivals,
    outliers,
    preparation: decisions.map((decision) => omit(decision, "what")),
    what: count(columns, "feature"),
    // So far these are the sample's.
    ...(reduction && { reduction, data: new Float64Array(0), originals: null, outliers: [] }),
  };
}

function partitionContents({ frame, roles: { candidates, settings } }: Chosen): Contents {
  const recipe = {
    inputs: [],
    encodings: [],
    steps: [],
    layout: { named: frame.named, width: 0, places: [] },
    settings,
  };
  const featureless = {
    data: new Float64Array(0),
    columns: 0,
    features: [],
    unreduced: null,
    originals: null,
  };
  const partitions = encodePartitions(frame, candidates);
  return {
    ...featureless,
    partitions,
    recipe,
    rivals: [],
    outliers: [],
    preparation: [],
    what: count(candidates.length, "partition"),
  };
}

/** The sentence that says what was read. */
function sayRead({ rows, allFeatures }: Frame, what: string, { id, settings }: Roles): Message {
  const column = id?.unnamed ? "the unnamed first column" : quote(id?.name ?? "");
  const isOwn = allFeatures && id?.unnamed;
  const names =
    id && !isOwn ? `; row names from ${settings.transpose && !settings.id ? "the header" : column}` : "";
  const truth = settings.truth === undefined ? "" : `; known classes from ${quote(settings.truth)}`;
  return note`Read ${count(rows, "row")} and ${what}${names}${truth}.`;
}

/** Fits and takes the steps, or repeats those of `options.recipe`. */
export function complete(chosen: Chosen): Table {
  const { frame, roles, inputs, kept, known, options } = chosen;
  const made = (options.fromLabels ? partitionContents : featureContents)(chosen);
  if (!made) return complete(choose(chosen.source, { ...options, inFull: true }));
  const { what, ...contents } = made;
  const [told, messages] = partMessages(frame.messages);
  const { survival } = roles.settings;
  const used = new Set<FrameColumn>(
    options.fromLabels
      ? roles.candidates
      : [...inputs.map(({ source }) => source), ...(frame.sampled?.placeOf.keys() ?? [])],
  );
  const table = {
    ...contents,
    ...known,
    preparation: [
      ...(survival
        ? [
            {
              step: "survival",
              reason: `${listNames(survival)} are follow-up times and events, and no features`,
              automatic: !options.survival,
            },
          ]
        : []),
      ...told.filter(({ step }) => step !== "batch"),
      ...contents.preparation,
      ...told.filter(({ step }) => step === "batch"),
    ],
    given: pick({ ...options, truth: typeof options.truth === "string" ? options.truth : undefined }, TABLE),
    asked: pick(options, { ...PREPARATION, logColumns: COLUMNS.logColumns }),
    others: roles.others(used).map((column) => keepRows(column, kept)),
    ...(options.holdOut && { heldOut: roles.heldOut }),
    messages: [sayRead(frame, what, roles), ...messages],
  };
  return options.defers ? table : reduceHere(table);
}
