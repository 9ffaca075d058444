// The pairs of a follow-up time and an event. Neither means anything without the other. docs/input.md has the names.
import { quote } from "../core/format.ts";
import { inputError, note, type Phrase, phrase } from "../core/messages.ts";
import { option } from "../options/table.ts";
import type { NumberStyle } from "../read/cells.ts";
import type { Frame, FrameColumn } from "../read/frame.ts";
import { wordsOf } from "../read/keys.ts";
import { excludedColumn } from "../read/names.ts";
import { isNumeric, survey, toColumn } from "../read/values.ts";
import { readEvents } from "./events.ts";
import type { Finder } from "./finder.ts";

export type Pair = [time: FrameColumn, event: FrameColumn];

/** A table's columns. The `free` ones are those that no option wants for something else. */
interface Columns {
  finder: Finder;
  free: FrameColumn[];
  excluded: Set<FrameColumn>;
  styleOf(column: FrameColumn): NumberStyle;
}

/** Endpoints by their abbreviations. Overall survival comes last, as its words stand in the others' names too. */
const ENDPOINTS = Object.entries({
  efs: /\b(?:efs|event free)\b/g,
  dfs: /\b(?:dfs|disease free)\b/g,
  dss: /\b(?:dss|disease specific)\b/g,
  pfs: /\b(?:pfs|ttp|progression(?: free)?)\b/g,
  rfs: /\b(?:rfs|(?:relapse|recurrence)(?: free)?)\b/g,
  dmfs: /\b(?:d?mfs|(?:distant )?metastasis(?: free)?)\b/g,
  pfi: /\bpfi\b/g,
  dfi: /\bdfi\b/g,
  os: /\b(?:os|overall|surv(?:ival|ived)?|death|dead|died|deceased|alive|vital|mortality|(?:last )?follow ?up|fu)\b/g,
});
const GLUED = /^(fu|surv|survival|os|[deprm]fs|dss)(time|stat|status|event|months|days)$/;
/** The words that any such name may have. */
const COMMON =
  /\b(?:times?|t|duration|months?|mos?|days?|years?|yrs?|weeks?|events?|e|stat(?:us)?|ind(?:icator)?|cens(?:or(?:ed|ing)?)?|cnsr|observed|in|to|of|is)\b/g;
const TIME = /\b(?:times?|duration|months|days|years|weeks)\b/;
/** A "status" may be anything, and these words may not. */
const EVENT = /\b(?:event|cens(?:or(?:ed|ing)?)?|cnsr)\b/;

const ANY_WORD = new RegExp(
  [COMMON, GLUED, ...ENDPOINTS.map(([, pattern]) => pattern)].map(({ source }) => source).join("|"),
);

/** A name, taken apart. `rest` is what it says besides its endpoint and the common words. */
interface Name {
  column: FrameColumn;
  words: string;
  endpoint: string;
  rest: string;
}

function parseName(column: FrameColumn): Name {
  const words = wordsOf(column.name).replace(GLUED, "$1 $2");
  const [endpoint = ""] = ENDPOINTS.find(([, pattern]) => words.search(pattern) >= 0) ?? [];
  const rest = ENDPOINTS.reduce((left, [, pattern]) => left.replace(pattern, ""), words).replace(COMMON, "");
  return { column, words, endpoint, rest: rest.replaceAll(" ", "") };
}

/** How well two names fit as a time and its event; 0 if they do not. */
function affinity(time: Name, event: Name): number {
  if (time.rest !== event.rest || !(time.endpoint || TIME.test(time.words))) return 0;
  const isPlain = time.words === "time" && event.words === "status";
  const isClinical = time.rest === "" && (event.endpoint || (time.endpoint && /\bstat/.test(event.words)));
  if (!isPlain && !isClinical && !EVENT.test(event.words)) return 0;
  if (time.endpoint === event.endpoint) return time.words.split(" ")[0] === event.words.split(" ")[0] ? 3 : 2;
  return time.endpoint && event.endpoint ? 0 : 1;
}

/** Why two columns are no time and event, if they are not. */
function faultOf([time, event]: Pair, { styleOf }: Columns): Phrase | undefined {
  const found = survey(time, styleOf(time));
  const events = readEvents(toColumn(event, styleOf(event)));
  if (!isNumeric(found) || found.foreign > 0) return phrase`${quote(time.name)} holds no lengths of time`;
  if (!events) return phrase`${quote(event.name)} is none of 0 and 1, 1 and 2, no and yes, or alive and dead`;
  const isUntimed = (seen: number): boolean => {
    const own = found.values.filter((_, row) => events.seen[row] === seen);
    return 2 * own.filter(Number.isNaN).length > own.length;
  };
  return isUntimed(0) !== isUntimed(1)
    ? phrase`${quote(time.name)} is missing for most rows ${isUntimed(1) ? "with" : "without"} the event`
    : undefined;
}

function namedPairs(names: readonly string[], columns: Columns): Pair[] {
  const by = option("survival");
  const found = columns.finder.list(names, by);
  const hidden = found.find((column) => columns.excluded.has(column));
  if (hidden) throw excludedColumn(hidden.name, by);
  if (found.length % 2 === 1)
    throw inputError(
      "bad-option",
    )`${by} takes a column of times and then a column of events, or several such pairs.`;
  return Array.from({ length: found.length / 2 }, (_, at) => {
    const pair: Pair = [found[2 * at], found[2 * at + 1]];
    const fault = faultOf(pair, columns);
    if (fault) throw inputError("bad-column")`${by} takes a time and then an event, but ${fault}.`;
    return pair;
  });
}

/** Each time goes with the event whose name fits best. */
function recognisedPairs(free: FrameColumn[], columns: Columns): Pair[] {
  // A table of genes has thousands of names, and none of these.
  const names = free.filter(({ name }) => ANY_WORD.test(wordsOf(name))).map(parseName);
  const events = names.filter(
    ({ column, words, endpoint }) =>
      (endpoint || EVENT.test(words) || /\bstat/.test(words)) &&
      readEvents(toColumn(column, columns.styleOf(column))),
  );
  const matches = names
    .filter((name) => !events.includes(name))
    .flatMap((time) => {
      const fitting = events.filter(
        (event) => affinity(time, event) > 0 && !faultOf([time.column, event.column], columns),
      );
      const [event] = fitting.sort((a, b) => affinity(time, b) - affinity(time, a));
      return event ? [{ time, event, score: affinity(time, event) }] : [];
    });
  // A loose fit gives way to a close one.
  return matches
    .filter(
      ({ event, score }) => score > 1 || !matches.some((other) => other.event === event && other.score > 1),
    )
    .map(({ time, event }) => [time.column, event.column]);
}

/** The pairs that `survival` names, and the others that are known by their names. Says so in `frame`. */
export function findSurvival(
  frame: Frame,
  survival: readonly string[] | undefined,
  columns: Columns,
): Pair[] {
  if (survival?.join() === "none") return [];
  const named = namedPairs(survival ?? [], columns);
  const taken = new Set(named.flat());
  const pairs = [
    ...named,
    ...recognisedPairs(
      columns.free.filter((column) => !taken.has(column)),
      columns,
    ),
  ];
  for (const [at, [time, event]] of pairs.entries()) {
    const example = readEvents(toColumn(event, columns.styleOf(event)))?.example;
    const remedy =
      at < named.length ? "" : phrase` ${option("survival", "none")} takes them as any other columns.`;
    frame.messages.push(note`Took ${quote(time.name)} and ${quote(event.name)} as survival,
      ${example === undefined ? "with no event" : `where ${quote(example)} is the event`}.${remedy}`);
  }
  return pairs;
}
