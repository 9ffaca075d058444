// A run for another language: its reply, whatever else it asks to keep, and its files.
import { count } from "../../core/format.ts";
import { type Message, warning, withWarnings } from "../../core/messages.ts";
import { omit } from "../../options/sets.ts";
import { option } from "../../options/table.ts";
import type { Found } from "../../run/found.ts";
import type { Job } from "../../run/job.ts";
import { type ClusterOptions, checkClusterOptions } from "../../run/options.ts";
import { runPipeline } from "../../run/pipeline.ts";
import { type Clustering, withoutModel } from "../../run/result.ts";
import type { OutputFlags } from "../flags.ts";
import type { Given } from "./calls.ts";
import { cdfGrid, embeddingOf, survivalGrid } from "./figures.ts";
import { keepMembers } from "./kept-members.ts";
import { keepPlaced, keepReport } from "./kept-report.ts";
import { clusterReply, tablesOf } from "./replies.ts";
import { placesOfMarkers, type SentTable } from "./table.ts";

/** A matrix of genes by samples has at least so many rows and columns, and so many times more of the first. */
const TALL = { rows: 500, columns: 8, ratio: 3 };

interface Run {
  result: Clustering;
  job: Job;
  found: Found;
  sent: SentTable;
}

/** What a caller may ask to have with the reply. */
const KEPT = {
  report: ({ result, job, found }: Run) => keepReport(result, job, found),
  placed: ({ found }: Run) => keepPlaced(found),
  members: ({ job, found }: Run) => keepMembers(job, found),
  embedding: ({ job: { table } }: Run) => (table.columns > 0 ? embeddingOf(table) : null),
  curves: ({ result }: Run) => tablesOf({ cdf: cdfGrid(result), survival: survivalGrid(result) }),
  /** Per line of the markers' table, its column among the genes that were sent; null if they are of an embedding. */
  markerColumns({ result, job, sent }: Run) {
    if (sent.isEmbedding && !job.table.genes) return null;
    const places = placesOfMarkers(sent);
    return Int32Array.from(
      result.clusters.flatMap(({ markers }) => markers.map(({ name }) => places.get(name) ?? -1)),
    );
  },
};

export type Keep = keyof typeof KEPT;

export function reportFor({ wording, language }: Given, result: unknown): Promise<string> {
  const dialect = { wording, first: language === "r" ? 1 : 0 };
  return import("../../report/report.ts").then(({ reportIn }) => reportIn(dialect, result as Clustering));
}

/** The parts of a result that its tables are made of, with every cluster's number raised by one. */
function fromOne(result: Clustering): Clustering {
  const { labels, levels, clusters, changes, details } = result;
  const next = (own: (number | null)[]): (number | null)[] =>
    own.map((label) => (label === null ? null : label + 1));
  const labelsByK = details.labelsByK.map((own) => own.map((label) => label + 1));
  return {
    ...withoutModel(result),
    model: null,
    labels: next(labels),
    levels: levels?.map((level) => ({ ...level, labels: next(level.labels) })),
    clusters: [{ ...clusters[0], size: 0, markers: [] }, ...clusters],
    changes: changes?.map((own) => ({
      ...own,
      cluster: own.cluster + 1,
      with: own.with.map((other) => other + 1),
    })),
    details: Object.create(details, { labelsByK: { value: labelsByK } }),
  };
}

/** Gives what writes the command's files. In R the tables count clusters from 1, as its fit and its report do. */
async function openFolder(
  given: Given,
  options: ClusterOptions & OutputFlags,
): Promise<(result: Clustering) => Promise<void>> {
  const [{ runFiles }, { openResultDir }] = await Promise.all([
    import("../run/files.ts"),
    import("../out/out-dir.ts"),
  ]);
  const makers = Object.entries(runFiles(options, (result) => reportFor(given, result))).map(
    ([name, make]) => [
      name,
      given.language === "r" && name.endsWith(".csv") ? (result: Clustering) => make(fromOne(result)) : make,
    ],
  );
  return openResultDir("run", options, Object.fromEntries(makers), []);
}

/** R's users keep genes as rows. Where no name gives that away, a tall matrix with no clusters may. */
function layoutHint({ structure, messages = [] }: Clustering, { rows, matrix }: SentTable): Message[] {
  if (
    !matrix ||
    matrix.fields ||
    structure?.found !== false ||
    messages.some(({ code }) => code === "layout")
  )
    return [];
  if (matrix.width < TALL.columns || rows < Math.max(TALL.rows, TALL.ratio * matrix.width)) return [];
  return [
    warning(
      "layout",
    )`The matrix's ${count(rows, "row")} were clustered. If the items are its ${count(matrix.width, "column")},
    as with genes by samples, give ${option("transpose")}.`,
  ];
}

export async function runFor(given: Given): Promise<object> {
  const { rows, keeps = [], wording, language, table: sent } = given;
  const asked: ClusterOptions & OutputFlags = given.options;
  const options = omit(asked, "out", "overwrite");
  const write = asked.out !== undefined && (await openFolder(given, asked));
  // Under `paper`, the confidence at other k needs all the members' labels, so it cannot wait for the report.
  const isNeeded = write || (keeps.includes("placed") && checkClusterOptions(options).method === "paper");
  const seen = {} as Pick<Run, "job" | "found">;
  const result = await runPipeline(
    { rows: rows() },
    { ...options, ...(isNeeded && { confidenceByK: true }) },
    { wording, onFound: (job, found) => Object.assign(seen, { job, found }) },
  );
  withWarnings(result, [...(result.messages ?? []), ...(language === "r" ? layoutHint(result, sent) : [])]);
  const reply = await clusterReply(result, wording, options);
  if (write) await write(result);
  return {
    ...reply,
    kept: Object.fromEntries(keeps.map((name) => [name, KEPT[name]({ result, sent, ...seen })])),
  };
}
