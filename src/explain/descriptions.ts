// Each cluster in a sentence, from its markers: what it has, and then what it lacks, in the table's own units and words.
import { formatApart, formatShare, listWords, shortenApart } from "../core/format.ts";
import { type Encoding, featureNames } from "../prepare/encode.ts";
import type { Table } from "../prepare/table.ts";
import { formatDate } from "../read/dates.ts";
import { type Marker, mostTelling, strengthOf } from "./markers.ts";
import { measuredOf } from "./originals.ts";

const MARKERS = 5;
/** The strength that gets a marker named, and the least that will do where a cluster has none stronger. */
const STRENGTH = { telling: 0.2, least: 0.1 };
/** The characters of a column's name, or of a level. */
const LONGEST = 40;

/** The column behind a feature, and the level that the feature flags, if any. */
interface Source {
  column: string;
  encoding: Encoding;
  level?: string;
}

/** Markers that go under one `lead`, such as "high", are listed together. */
interface Part {
  lead: string;
  text: string;
}

function sourcesOf(table: Table): Map<string, Source> {
  return new Map(
    measuredOf(table).originals?.flatMap(({ name: column, encoding }) =>
      featureNames(column, encoding).map((name): [string, Source] => [
        name,
        { column, encoding, level: name === column ? undefined : name.slice(column.length + 1) },
      ]),
    ),
  );
}

/** A flag that is seldom up is told by its other level. */
function asPresent(marker: Marker, { encoding: { levels = [], steps }, level }: Source): [Marker, string?] {
  if (level === undefined || !steps || marker.auc > 0.5) return [marker, level];
  const { auc, mean, difference } = marker;
  return [{ ...marker, auc: 1 - auc, mean: 1 - mean, difference: -difference }, levels[steps.indexOf(0)]];
}

function howOften({ mean, difference }: Marker): string {
  if (difference > 0) return mean === 1 ? "always" : mean > 0.5 ? "mostly" : "more often";
  return mean === 0 ? "never" : mean < 0.2 ? "seldom" : "less often";
}

function nearestStep({ levels = [], steps = [] }: Encoding, value: number): string {
  const gaps = steps.map((step) => (step === null ? Number.POSITIVE_INFINITY : Math.abs(step - value)));
  return levels[gaps.indexOf(Math.min(...gaps))];
}

function partOf(marker: Marker, { column, encoding, level }: Source, short: (text: string) => string): Part {
  const { mean, difference } = marker;
  const [name, means, isHigh] = [short(column), [mean, mean - difference], difference > 0];
  if (level !== undefined) {
    const shares = means.map((share) => formatShare(Math.round(share * 1e9) / 1e9));
    return { lead: "", text: `${name} is ${howOften(marker)} ${short(level)} (${shares.join(" against ")})` };
  }
  if (encoding.dates)
    return { lead: isHigh ? "late" : "early", text: `${name} (${means.map(formatDate).join(" against ")})` };
  const values = encoding.steps
    ? `on average ${short(nearestStep(encoding, mean))}`
    : formatApart(means).join(" against ");
  return { lead: isHigh ? "high" : "low", text: `${name} (${values})` };
}

function clausesOf(parts: Part[]): Part[] {
  return [...new Set(parts.map(({ lead }) => lead))].map((lead) => ({
    lead,
    text: listWords(parts.flatMap((part) => (part.lead === lead ? part.text : []))),
  }));
}

function sentenceOf(has: Part[], lacks: Part[]): string {
  const clauses = [has, lacks].flatMap(clausesOf);
  const text = clauses.map(({ lead, text }) => `${lead} ${text}`.trim()).join("; ");
  // A column's name keeps its letter case.
  return `${clauses[0].lead ? text[0].toUpperCase() + text.slice(1) : `Its ${text}`}.`;
}

/** Those of a cluster's markers that are named. A column gets one: that a plan is Pro says enough of the other plans. */
function named(markers: Marker[], sourceOf: (name: string) => Source): [Marker, Source][] {
  const sources = new Map<Marker, Source>();
  for (const own of markers) {
    const [marker, level] = asPresent(own, sourceOf(own.name));
    // A few far values can put the mean on the other side than most rows.
    if (marker.auc > 0.5 === marker.difference > 0) sources.set(marker, { ...sourceOf(own.name), level });
  }
  const all = [...sources.keys()].sort((a, b) => b.auc - a.auc);
  const best = Math.max(0, ...all.map(strengthOf));
  const least = Math.max(STRENGTH.least, Math.min(STRENGTH.telling, best / 2));
  const columnOf = (marker: Marker): string | undefined => sources.get(marker)?.column;
  const firsts = mostTelling(all, all.length, least).filter(
    (marker, at, telling) => telling.findIndex((other) => columnOf(other) === columnOf(marker)) === at,
  );
  return mostTelling(firsts, MARKERS, least).map((marker) => [marker, sources.get(marker) as Source]);
}

/** Per cluster, its description, from its `markers`. */
export function describeInWords(table: Table, markers: Marker[][]): string[] {
  if (markers.length === 1) return ["All of the rows."];
  const sources = sourcesOf(table);
  const all = markers.map((own) => named(own, (name) => sources.get(name) ?? { column: name, encoding: {} }));
  const short = shortenApart(
    all.flat().flatMap(([, { column, level = "" }]) => [column, level]),
    LONGEST,
  );
  return all.map((own) => {
    const [has, lacks] = [true, false].map((isHigh) =>
      own
        .filter(([{ auc }]) => auc > 0.5 === isHigh)
        .map(([marker, source]) => partOf(marker, source, short)),
    );
    return own.length > 0 ? sentenceOf(has, lacks) : "No single feature sets it apart.";
  });
}
