import { count, listNames, quote } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import { type Message, note } from "../core/messages.ts";
import { pick } from "../options/sets.ts";
import { COLUMNS, PREPARATION, TABLE } from "../options/table.ts";
import type { Frame, FrameColumn } from "../read/frame.ts";
import { itemPlaces, namesWithGaps } from "../read/gaps.ts";
import { DURATION } from "../read/quantities.ts";
import { tooManyRows } from "../read/size.ts";
import type { Column } from "../read/values.ts";
import { keep, keepRows, survey } from "../read/values.ts";
import { densify } from "./densify.ts";
import { isCategory } from "./features.ts";
import { type Made, makeFeatures } from "./make-features.ts";
import { reduceHere } from "./matrix-steps.ts";
import { encodePartitions } from "./partitions.ts";
import { assignRoles, type Roles } from "./roles.ts";
import type { PreparationStep, PrepareOptions, Table } from "./table.ts";

const READINGS = { "%": "percentages as shares (5% is 0.05)", [DURATION]: "durations as seconds" };

/** The inputs, or null where the features equal them. A few columns must not keep a large file in memory. */
function originalsOf(frame: Frame, { recipe, inputs }: Made): Column[] | null {
  const columns = inputs.map(({ column }, at) => ({ ...column, name: recipe.inputs[at] }));
  const isChanged =
    (recipe.settings.distance ?? "euclidean") !== "euclidean" ||
    recipe.total !== undefined ||
    recipe.matrixSteps?.some(({ step }) => step !== "components") ||
    recipe.steps.some((step) => isCategory(step) || step.log || step.scaling) ||
    columns.some(({ kind, values }) => kind === "number" && values.includes(Number.NaN));
  if (!isChanged) return null;
  if (columns.length * 2 > frame.columns.length) return columns;
  return columns.map((column) =>
    column.kind === "number" ? { ...column, values: column.values.slice() } : column,
  );
}

/** The sentence that says what was read. */
function summarise({ rows, allFeatures }: Frame, what: string, { id, settings }: Roles): Message {
  const column = id?.unnamed ? "the unnamed first column" : quote(id?.name ?? "");
  const isOwn = allFeatures && id?.unnamed;
  const names =
    id && !isOwn ? `; row names from ${settings.transpose && !settings.id ? "the header" : column}` : "";
  const truth = settings.truth === undefined ? "" : `; known classes from ${quote(settings.truth)}`;
  return note`Read ${count(rows, "row")} and ${what}${names}${truth}.`;
}

/** The parts of a table that its features, or its ready-made partitions, decide. */
type Contents = Omit<
  Table,
  "inputRows" | "names" | "truth" | "others" | "heldOut" | "given" | "asked" | "messages"
> & {
  considered: FrameColumn[];
  /** What was read, in words. */
  what: string;
};

function toContents(frame: Frame, roles: Roles, options: PrepareOptions): Contents {
  const made = makeFeatures(frame, roles, options);
  const { recipe, inputs, kept, considered, unreduced, pending, preparation, outliers } = made;
  for (const [unit, reading] of Object.entries(READINGS)) {
    const having = inputs.filter(
      ({ source, column }) => column.kind === "number" && survey(source, frame.style).units.has(unit),
    );
    if (having.length > 0)
      frame.messages.push(note`Read ${reading} in ${listNames(having.map(({ source }) => source.name))}.`);
  }
  return {
    ...unreduced,
    unreduced: null,
    ...(pending && { pending }),
    kept,
    originals: originalsOf(frame, made),
    recipe,
    preparation,
    outliers,
    considered,
    what: count(unreduced.columns, "feature"),
  };
}

function makePartitions(frame: Frame, { candidates, settings }: Roles): Contents {
  const recipe = { inputs: [], steps: [], layout: { named: frame.named, width: 0, places: [] }, settings };
  const featureless = {
    data: new Float64Array(0),
    rows: frame.rows,
    columns: 0,
    features: [],
    unreduced: null,
    preparation: [],
    outliers: [],
  };
  const partitions = encodePartitions(frame, candidates);
  const what = count(candidates.length, "partition");
  return { ...featureless, partitions, kept: null, originals: null, recipe, considered: candidates, what };
}

function survivalStep({ settings }: Roles, { survival }: PrepareOptions): PreparationStep[] {
  if (!settings.survival) return [];
  const reason = `${listNames(settings.survival)} are follow-up times and events, and no features`;
  return [{ step: "survival", reason, automatic: !survival }];
}

/** The prepare stage: applies the table options to a parsed file, or repeats `options.recipe` on it. */
export function prepare(read: Frame, annotations: Frame | null, options: PrepareOptions): Table {
  if (read.rows > LIMITS.rows) throw tooManyRows();
  const frame = densify(read, options);
  const roles = assignRoles(frame, annotations, options);
  const { considered, what, ...contents } = (options.fromLabels ? makePartitions : toContents)(
    frame,
    roles,
    options,
  );
  const annotated = options.annotations;
  const places = frame.gaps.length > 0 ? itemPlaces(frame) : null;
  const table = {
    ...contents,
    preparation: [...survivalStep(roles, options), ...contents.preparation],
    kept: places ? (contents.kept?.map((row) => places[row]) ?? places) : contents.kept,
    // Only `readTable` leaves the choice of columns open.
    ...(frame.sparse && options.method === "later" && !contents.kept && { sparse: frame.sparse }),
    given: pick(
      {
        ...options,
        annotations: typeof annotated === "string" ? annotated : annotated && "ANNOTATIONS",
        truth: typeof options.truth === "string" ? options.truth : undefined,
      },
      TABLE,
    ),
    asked: pick(options, { ...PREPARATION, logColumns: COLUMNS.logColumns }),
    inputRows: frame.rows + frame.gaps.length,
    names: roles.names && places ? namesWithGaps(roles.names, frame) : roles.names,
    truth: roles.truth && keep(roles.truth, contents.kept),
    others: roles.others(new Set(considered)).map((column) => keepRows(column, contents.kept)),
    ...(options.holdOut && { heldOut: roles.heldOut }),
    messages: [summarise(frame, what, roles), ...frame.messages],
  };
  return options.defers ? table : reduceHere(table);
}
