import Papa from "papaparse";

/** The delimiter that stands for any run of spaces and tabs. */
export const BLANKS = " ";
/** A quoted cell may span this many lines that hold a quote. */
const MOST_ATTEMPTS = 200;

/** A record's cells and the index after its line end, or what is wrong with its quotes. */
export type ParsedRecord = { cells: string[]; next: number } | "unclosed" | "malformed";

/** Removes the padding around cells, and turns runs of blanks that separate cells into tabs. */
function tidy(record: string, delimiter: string): string {
  if (delimiter === BLANKS) {
    // R's write.table escapes a quote with a backslash.
    const unescaped = record.trim().replace(/\\"(?![ \t]|$)|\\"(?=[^"]*[^" \t]"(?:[ \t]|$))/g, '""');
    return unescaped.replace(/"[^"]*"|[ \t]+/g, (part) => (part[0] === '"' ? part : "\t"));
  }
  return record.replace(delimiter === "\t" ? /"[^"]*"| +/g : /"[^"]*"|[ \t]+/g, (part, at: number) => {
    const pads =
      (record[at - 1] ?? delimiter) === delimiter || (record[at + part.length] ?? delimiter) === delimiter;
    return part[0] !== '"' && pads ? "" : part;
  });
}

function lineEnd(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

/** Has Papa Parse split the record that starts at `start`. Blanks around a cell are dropped unless they are in quotes. */
export function splitRecord(text: string, start: number, delimiter: string): ParsedRecord {
  let end = lineEnd(text, start);
  const line = text.slice(start, end);
  const config = { delimiter: delimiter === BLANKS ? "\t" : delimiter, newline: "\n" as const };
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const { data, errors } = Papa.parse<string[]>(tidy(text.slice(start, end), delimiter), config);
    if (errors.length === 0) return { cells: data[0] ?? [""], next: end + 1 };
    if (line[0] === "#") return { cells: [line], next: start + line.length + 1 };
    if (errors.some(({ code }) => code === "InvalidQuotes")) break;
    const quote = text.indexOf('"', end);
    if (quote < 0) return "unclosed";
    end = lineEnd(text, quote);
  }
  return "malformed";
}
