// The columns beside the features, as they are compared between clusters.
import { encodeLabels } from "../core/partition.ts";
import { sum } from "../linalg/statistics.ts";
import { readEvents } from "../prepare/events.ts";
import type { Table } from "../prepare/table.ts";
import { namesCategory } from "../read/keys.ts";
import type { Column } from "../read/values.ts";

/** Text with more levels than this is not tested. */
const MOST_LEVELS = 200;
/** So few whole numbers, each on this many rows on average, are codes. */
const CODES = { most: 10, rowsEach: 4 };
/** A table from which a few columns were picked may have thousands of others. */
const MOST_ANNOTATIONS = 200;

/** An annotation as it is tested: per row its level's index or −1, or its number or NaN. */
export type Annotation = { name: string } & (
  | { levels: string[]; codes: Int32Array }
  | { values: Float64Array; dates?: boolean }
);

/** A follow-up time and, per row, 1 if its event was seen. NaN is not known. */
export interface Survival {
  name: string;
  times: Float64Array;
  seen: Float64Array;
}

/** Whether so many `levels` among `known` values are names or free text, which no output repeats. */
export function areNames(levels: number, known: number): boolean {
  return levels > Math.max(2, known / 2);
}

function toAnnotation({ name, kind, values, dates }: Column): Annotation[] {
  if (kind === "number" && dates) return [{ name, values, dates }];
  if (kind === "number" && !(namesCategory({ name }) && values.every((value) => !(value % 1)))) {
    const codes = new Set<number>();
    const isCode = (value: number): boolean =>
      Number.isNaN(value) || (Number.isInteger(value) && codes.add(value).size <= CODES.most);
    if (!values.every(isCode) || codes.size > Math.max(2, values.length / CODES.rowsEach))
      return [{ name, values }];
  }
  const { codes, values: found } = encodeLabels(values);
  if (found.length < 2 || found.length > MOST_LEVELS) return [];
  const sizes = found.map(() => 0);
  for (const code of codes) if (code >= 0) sizes[code]++;
  if (areNames(found.length, sum(sizes))) return [];
  const order = [...found.keys()].sort((a, b) => sizes[b] - sizes[a]);
  const places = found.map((_, code) => order.indexOf(code));
  return [
    {
      name,
      levels: order.map((code) => String(found[code])),
      codes: codes.map((code) => places[code] ?? -1),
    },
  ];
}

/** The columns beside the features that are compared one by one: the known classes first, then those asked for. */
export function annotationsOf({ others, truth, recipe }: Table): Annotation[] {
  const { truth: name = "truth", exclude = [], describe = [], survival = [] } = recipe.settings;
  const classes = truth?.map((label) =>
    label === null || label === undefined || Number.isNaN(label) ? null : String(label),
  );
  const asked = new Set(describe);
  const rest = others
    .filter((column) => !(classes && column.name === name) && !survival.includes(column.name))
    .sort((a, b) => Number(asked.has(b.name)) - Number(asked.has(a.name)))
    .slice(0, MOST_ANNOTATIONS);
  return [
    ...(classes && !exclude.includes(name) ? toAnnotation({ name, kind: "text", values: classes }) : []),
    ...rest.flatMap(toAnnotation),
  ];
}

export function survivalOf({ others, recipe }: Table): Survival[] {
  const columns =
    recipe.settings.survival?.map((name) => others.find((column) => column.name === name)) ?? [];
  return columns.flatMap((time, at) => {
    const event = columns[at + 1];
    const seen = at % 2 === 0 && event && readEvents(event)?.seen;
    return seen && time?.kind === "number"
      ? { name: `${time.name}, ${event.name}`, times: time.values, seen }
      : [];
  });
}
