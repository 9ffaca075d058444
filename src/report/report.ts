import { version } from "../../package.json";
import { inputError } from "../core/messages.ts";
import type { ValidateResult } from "../easiness/result.ts";
import type { Options } from "../options/sets.ts";
import { checkOptions } from "../options/sets.ts";
import { REPORT } from "../options/table.ts";
import type { ClusterResult } from "../run/result.ts";
import type { StudyComparison, StudyResult, SweepResult } from "../study/result.ts";
import { originOf } from "./command.ts";
import script from "./main.ts?script";
import { encodePayload, type Payload } from "./payload.ts";
import { runHeading } from "./run/heading.ts";
import { type Dialect, summariseRun } from "./summary/summary.ts";
import style from "./view/page.css?inline";

export interface ReportOptions extends Options<typeof REPORT> {}

type Result = ClusterResult | ValidateResult | StudyResult | StudyComparison | SweepResult;

/** The page may load nothing and send nothing. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:";

function escapeText(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

function toPayload(result: Result, dialect?: Dialect): Payload {
  const refusal = "report() takes the result of cluster(), validate(), study() or sweep().";
  if (typeof result !== "object" || typeof result?.formatVersion !== "number")
    throw inputError("bad-argument")`${refusal}`;
  if (result.formatVersion > 1) {
    throw inputError("bad-argument")`This result has format version ${result.formatVersion}. Update stablek
      to read it.`;
  }
  const holds = (...lists: string[]): boolean =>
    lists.every((name) => Array.isArray(Reflect.get(result, name)));
  if (
    "labels" in result &&
    holds("labels", "confidence", "clusters", "stability", "alternatives", "warnings")
  ) {
    return { kind: "run", result: summariseRun(result, dialect) };
  }
  if ("clusterings" in result && holds("clusterings")) return { kind: "validate", result };
  if (("sets" in result && holds("sets")) || ("studies" in result && holds("studies")))
    return { kind: "study", result };
  if ("runs" in result && holds("runs")) return { kind: "sweep", result };
  throw inputError("bad-argument")`${refusal} This one is damaged or of another kind.`;
}

/** What a mail program's preview shows, since it runs no script. */
function withoutScript(payload: Payload): string {
  const heading =
    payload.kind === "run" ? runHeading(payload.result) : { title: "A stablek report", text: [] };
  const text = [...heading.text, "Open this file in a browser, with JavaScript on, to see the figures."];
  return `<h1>${escapeText(heading.title)}</h1>${text.map((line) => `<p>${escapeText(line)}</p>`).join("")}`;
}

/**
 * One HTML page that shows a result and opens offline. The result of `cluster()` gives the most when it is
 * passed as it was returned: a copy through JSON lacks what the heat map and the projection need.
 *
 * @example
 * const html = await report(await cluster(generate("blobs")));
 */
export async function report(result: Result, options: ReportOptions = {}): Promise<string> {
  return reportIn(undefined, result, options);
}

/** The same, for the users of another front end than the command. */
export function reportIn(dialect: Dialect | undefined, result: Result, options: ReportOptions = {}): string {
  const { fileName: paths, reading } = checkOptions(options, REPORT);
  const payload = { ...toPayload(result, dialect), ...originOf(result, paths, reading) };
  const [path, ...others]: (string | undefined)[] = payload.files ?? [];
  const fileName = path === "-" || others.length > 0 ? undefined : path?.split(/[\\/]/).findLast(Boolean);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="generator" content="stablek ${version}">
<link rel="icon" href="data:,">
<title>${escapeText([fileName, `stablek ${payload.kind}`].filter(Boolean).join(" · "))}</title>
<style>${style}</style>
</head>
<body>
<div class="sheet">
<div class="masthead"><b>stablek</b><span>${escapeText(fileName ?? "")}</span></div>
<main><noscript>${withoutScript(payload)}</noscript></main>
</div>
<script type="application/json" id="payload">${encodePayload(payload)}</script>
<script type="module">${script.replace(/<(?=\/script|!--)/gi, "\\x3c")}</script>
</body>
</html>
`;
}
