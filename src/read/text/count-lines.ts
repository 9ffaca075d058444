import type { Bytes } from "../../platform/bytes.ts";

const [LINE_FEED, RETURN, QUOTE, HASH] = [10, 13, 34, 35];
/** The bytes of an empty row, UTF-16's zeros among them. */
const BLANK = new Uint8Array(256);
for (const character of '\0\t\r ,;|"') BLANK[character.charCodeAt(0)] = 1;

function hasOddQuotes(chunk: Uint8Array, from: number, to: number): boolean {
  const line = chunk.subarray(from, to);
  let odd = false;
  for (let at = line.indexOf(QUOTE); at >= 0; at = line.indexOf(QUOTE, at + 1)) odd = !odd;
  return odd;
}

/**
 * Counts the records that are neither empty nor comments, without parsing them, so that a table past the
 * limits is refused at once and any other is allocated once. `check` sees the count as it grows.
 */
export async function countRecords(bytes: Bytes, check: (records: number) => void): Promise<number> {
  let records = 0;
  let lineEnd = 0;
  let counted = false;
  let quoted = false;
  for await (const chunk of bytes.chunks()) {
    lineEnd ||= chunk.includes(LINE_FEED) ? LINE_FEED : chunk.includes(RETURN) ? RETURN : 0;
    const hasQuotes = chunk.includes(QUOTE);
    for (let start = 0; start < chunk.length; ) {
      let at = start;
      if (!counted) {
        while (at < chunk.length && BLANK[chunk[at]] && chunk[at] !== lineEnd) at++;
        counted = at < chunk.length && chunk[at] !== lineEnd;
        if (counted && chunk[at] !== HASH) records++;
      }
      const found = chunk[at] === lineEnd ? at : chunk.indexOf(lineEnd || LINE_FEED, at);
      const end = found < 0 ? chunk.length : found;
      if (hasQuotes && hasOddQuotes(chunk, start, end)) quoted = !quoted;
      if (found >= 0 && !quoted) counted = false;
      start = end + 1;
    }
    check(records);
  }
  return records;
}
