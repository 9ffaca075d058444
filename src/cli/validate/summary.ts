import { shortenApart } from "../../core/format.ts";
import type { Easiness, ValidateResult } from "../../easiness/result.ts";
import { percent } from "../../report/format.ts";
import { textTable } from "../text-table.ts";

const LONGEST_NAME = 40;

function namesIn(clusterings: Easiness[]): (name: string) => string {
  return shortenApart(
    clusterings.flatMap(({ name, closestPair }) => [name, ...(closestPair?.names ?? [])]),
    LONGEST_NAME,
  );
}

function rankingCells(
  { name, k, score, crossValidationError, flatUntil, mc, mp, closestPair }: Easiness,
  shown: (name: string) => string,
): string[] {
  const pair = closestPair?.names?.map(shown) ?? closestPair?.rows.map((row) => row + 1);
  const measures = [mc, mp].map((measure) => measure?.toPrecision(3) ?? "-");
  return [
    shown(name),
    String(k),
    score.toFixed(3),
    percent(crossValidationError),
    String(flatUntil),
    ...measures,
    pair?.join(", ") ?? "-",
  ];
}

/** The verdict and the ranking, as lines for a terminal. */
export function formatEasiness({ verdict, clusterings }: ValidateResult): string {
  const header = ["clustering", "k", "score", "cv error", "flat until", "mc", "mp", "closest rows"];
  const shown = namesIn(clusterings);
  return [
    verdict,
    "",
    ...textTable([header, ...clusterings.map((each) => rankingCells(each, shown))], (at) => at > 0),
  ].join("\n");
}

/** The curves by classification, a line per noise level. */
export function formatCurves({ clusterings, options, diameter }: ValidateResult): string {
  const lines = options.epsilon.map((epsilon, at) => [
    String(epsilon),
    ...clusterings.map(({ curve }) => percent(curve[at].error)),
  ]);
  const shown = namesIn(clusterings);
  const header = ["epsilon", ...clusterings.map(({ name }) => shown(name))];
  const title = `Rows that ${options.classifier} labels wrongly when each value moves by up to epsilon × ${Number(diameter.toPrecision(4))}:`;
  return [title, "", ...textTable([header, ...lines], (at) => at > 0)].join("\n");
}
