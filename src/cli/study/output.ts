import { printable } from "../../core/format.ts";
import type { Pending } from "../../jobs/execution.ts";
import type { DataTable, Page } from "../../report/page.ts";
import { print } from "../stdout.ts";
import { textTable } from "../text-table.ts";

/** A table as aligned text. Each word of a heading gets a line, which keeps the columns narrow. */
export function formatTable({ title, caption, header, rows }: DataTable): string {
  const words = header.map((name) => name.split(/(?<=.{5}) /));
  const depth = Math.max(...words.map((list) => list.length));
  const heading = Array.from({ length: depth }, (_, line) =>
    words.map((list) => list[line - depth + list.length] ?? ""),
  );
  const lines = textTable([...heading, ...rows.map((row) => row.map(String))], () => false, "");
  return printable([title, caption, "", ...lines].join("\n"));
}

export function printPending(pending: Pending, { json, dryRun }: { json?: boolean; dryRun?: boolean }): void {
  print(json ? `${JSON.stringify(pending)}\n` : pending.scripts.join("\n"));
  const next = dryRun ? "Nothing was submitted." : "Run the same command again to collect them.";
  console.error(`${pending.total - pending.finished} of ${pending.total} runs are still to come. ${next}`);
}

/** A page's figures as SVG files, by name. */
export async function figureFiles({ sections }: Page): Promise<Record<string, string>> {
  const { plotToSvg } = await import("../../report/plot/svg.ts");
  const figures = sections.flatMap(({ blocks }) => blocks).filter((block) => "plot" in block);
  return Object.fromEntries(
    figures.map(({ name, plot, wide }) => [`${name}.svg`, plotToSvg(plot(wide ? 960 : 560))]),
  );
}
