// How far each *discrete* column counts: a flag, a rating or a category. Its levels part the rows whatever it means, so
// it counts only as far as it goes with the other columns.

import { count, listNames } from "../core/format.ts";
import { note } from "../core/messages.ts";
import { once } from "../core/once.ts";
import { encodeLabels } from "../core/partition.ts";
import { Random } from "../core/random.ts";
import { sum } from "../linalg/statistics.ts";
import { option } from "../options/table.ts";
import type { Frame } from "../read/frame.ts";
import { keepRows } from "../read/values.ts";
import { telling } from "./decisions.ts";
import { type Binned, binsOf, information, isNested } from "./dependence.ts";
import { encodeColumn } from "./encode.ts";
import { haveDepth, MOST_FEATURES, WIDE } from "./kind.ts";
import type { Input } from "./missing.ts";
import { moments } from "./moments.ts";
import type { Roles } from "./roles.ts";
import { gapsOf, type Sampled, sampleRows, toSampled } from "./sample.ts";

/** Fewer rows than this show nothing of how columns go together. */
export const LEAST_ROWS = 20;
/** Numbers are discrete with at most so many values, on so many rows each, unless a `gap` of so many steps parts over `few` of them. */
const DISCRETE = { levels: 12, rowsEach: 4, gap: 3, few: 5 };
/** A column is compared with so many others at most: those nearest to it in the table. */
const PARTNERS = 100;
/** A column names the groups if, among so many `rows`, each one's `neighbours` share its level with this `kappa`. At `most` so many do. */
const NAMING = { rows: 400, neighbours: 5, kappa: 0.75, most: 2 };
/** The correlation from which a column counts in full. Discrete columns alone are weighed only if one of them does. */
const FULL = { besideMeasurements: 0.5, alone: 0.3 };

/** In nats: a correlation of 0.2. A measurement that shares less with every other column is isolated. Half of that correlation backs a flag. */
const LEAST_INFORMATION = 0.02;

const REASONS = {
  unrelated: "each goes with no other column",
  naming: "each only names groups among the measurements",
  unbacked: "each goes with measurements alone, and would only cut them into its own levels",
};

interface Judged extends Binned {
  input: Input;
  /** Of a measurement. */
  sampled?: Sampled;
  /** What each other column tells of it. */
  links: Map<Judged, number>;
}

function isDiscrete({ sorted }: Sampled): boolean {
  const gaps = gapsOf(sorted).filter(Boolean);
  const levels = gaps.length + 1;
  if (levels < 2 || levels > Math.min(DISCRETE.levels, sorted.length / DISCRETE.rowsEach)) return false;
  return levels <= DISCRETE.few || Math.max(...gaps) < DISCRETE.gap * Math.min(...gaps);
}

/** Each input's levels in a sample of the rows. The numbers of an assay, such as rare genes' counts, are all measurements. */
function judge(inputs: Input[], rows: Uint32Array, areCounts: boolean): Judged[] {
  const columns = inputs.map(({ column }) => keepRows(column, rows));
  const samples = columns.map((column, at) =>
    column.kind === "text" && !inputs[at].encoding.steps
      ? null
      : toSampled([...encodeColumn(column, inputs[at].encoding)][0]),
  );
  const numeric = samples.filter((_, at) => columns[at].kind === "number") as Sampled[];
  const isAssay = areCounts || numeric.length >= WIDE || haveDepth(numeric);
  return inputs.map((input, at) => {
    const [sampled, own] = [samples[at], { input, links: new Map() }];
    if (sampled && columns[at].kind === "number" && (isAssay || !isDiscrete(sampled)))
      return { ...own, ...binsOf(sampled), sampled };
    const steps = sampled && [...new Set(sampled.sorted)];
    const codes = steps
      ? Int32Array.from(sampled.values, (value) => steps.indexOf(value))
      : encodeLabels(columns[at].values).codes;
    return {
      ...own,
      codes,
      levels: 1 + codes.reduce((a, b) => Math.max(a, b), 0),
      isOrdered: Boolean(steps),
    };
  });
}

function link(all: Judged[]): void {
  const partners = Math.min(PARTNERS, all.length - 1);
  for (const [at, own] of all.entries()) {
    const from = Math.max(0, Math.min(at - (partners >> 1), all.length - 1 - partners));
    for (const other of own.sampled ? [] : all.slice(from, from + partners + 1))
      if (other !== own) own.links.set(other, other.links.get(own) ?? information(own, other, partners));
  }
  // Two columns that say the same are one witness. More than two are a structure of their own.
  const aliases = new Map(
    all.map((own) => [
      own,
      [...own.links].filter(([other, told]) => told > 0 && !other.sampled && isNested(own, other)),
    ]),
  );
  for (const [own, same] of aliases)
    if (same.length === 1 && aliases.get(same[0][0])?.length === 1) own.links.delete(same[0][0]);
}

function toldBy({ links }: Judged, counts: (other: Judged) => unknown): number {
  return sum([...links].map(([other, told]) => (counts(other) ? told : 0)));
}

/** Whether rows that are near in the measurements that go with a column nearly always share its level. */
function namesGroups({ codes, levels, links }: Judged): boolean {
  const rows = [...codes.keys()].filter((row) => codes[row] >= 0);
  const some = Array.from(
    new Random(0, "naming").sample(rows.length, Math.min(rows.length, NAMING.rows)),
    (at) => rows[at],
  );
  const squares = some.map(() => new Float64Array(some.length));
  for (const [{ sampled }, told] of links) {
    if (!sampled || told === 0) continue;
    const { mean, deviation } = moments(sampled.sorted);
    const places = some.map((row) => ((sampled.values[row] - mean) / deviation) * Math.sqrt(told) || 0);
    for (const [a, own] of squares.entries())
      for (let b = 0; b < own.length; b++) own[b] += (places[a] - places[b]) ** 2;
  }
  const agreeing = squares.map((own, a) => {
    own[a] = Number.POSITIVE_INFINITY;
    const reach = own.slice().sort()[NAMING.neighbours - 1];
    const near = some.filter((_, b) => own[b] <= reach);
    return near.filter((row) => codes[row] === codes[some[a]]).length / near.length;
  });
  const chance = sum(
    Array.from(
      { length: levels },
      (_, level) => (some.filter((row) => codes[row] === level).length / some.length) ** 2,
    ),
  );
  return (sum(agreeing) / some.length - chance) / (1 - chance) > NAMING.kappa;
}

/** The columns that the measurements alone predict, unless they are so many that they are a part of the data. */
function findNames(open: Judged[]): Set<Judged> {
  const strength = (own: Judged): number => toldBy(own, ({ sampled }) => sampled) / Math.log(own.levels);
  const likeliest = open.filter((own) => strength(own) > 0.2).sort((a, b) => strength(b) - strength(a));
  const names = likeliest.slice(0, NAMING.most + 1).filter(namesGroups);
  return new Set(names.length > NAMING.most ? [] : names);
}

/** The inputs that count, the discrete ones with their `evidence`. Those that are `named` count in full. `areCounts` is whether the user says so of the numbers. Says what is left out. */
export function weighInputs(
  frame: Frame,
  inputs: Input[],
  { named, orders }: Roles,
  areCounts: boolean,
): Input[] {
  const isWide = inputs.length >= WIDE && inputs.every(({ column }) => column.kind === "number");
  if (frame.rows < LEAST_ROWS || inputs.length < 2 || isWide) return inputs;
  const all = judge(inputs, sampleRows(frame.rows, inputs.length), areCounts);
  const open = all.filter(({ sampled, input }) => !sampled && !named.has(input.source));
  link(all);
  const names = findNames(open.filter(({ input }) => !orders.has(input.source)));
  const full = all.some(({ sampled }) => sampled) ? FULL.besideMeasurements : FULL.alone;
  const verdicts = new Map(
    open.map((own): [Input, number | keyof typeof REASONS] => {
      const told = toldBy(own, (other) => !names.has(other));
      if (names.has(own) || told === 0) return [own.input, names.has(own) ? "naming" : "unrelated"];
      // The wide gaps of a flag or a category would be all that its clusters rest on, so another such column must agree.
      const isBacked =
        (own.isOrdered && own.levels > 2) ||
        toldBy(own, (other) => !other.sampled && !names.has(other)) > LEAST_INFORMATION / 4;
      // The correlation that normal variables with this information have.
      return [own.input, isBacked ? Math.min(1, Math.sqrt(1 - Math.exp(-2 * told)) / full) : "unbacked"];
    }),
  );
  const others = all.filter(
    ({ input, sampled }) => !verdicts.has(input) && (!sampled || moments(sampled.sorted).deviation > 0),
  );
  if (others.length === 0 && ![...verdicts.values()].some((verdict) => verdict === 1)) return inputs;
  for (const [verdict, reason] of Object.entries(REASONS)) {
    const columns = inputs
      .filter((input) => verdicts.get(input) === verdict)
      .map(({ source }) => source.name);
    if (columns.length === 0) continue;
    const said = note`Left out ${count(columns.length, "column")}, as ${reason}: ${listNames(columns)}. ${option("weights")} makes one count.`;
    frame.messages.push(telling(said, "leaveOut", reason, columns));
  }
  const kept = all.filter(({ input }) => typeof verdicts.get(input) !== "string");
  const isRelated = (own: Judged): boolean =>
    kept.length > MOST_FEATURES ||
    kept.some((other) => other !== own && information(own, other, kept.length) > LEAST_INFORMATION);
  return kept.map((own) => ({
    ...own.input,
    evidence: verdicts.get(own.input) as number | undefined,
    isIsolated: own.sampled && !named.has(own.input.source) ? once(() => !isRelated(own)) : undefined,
  }));
}
