// The text form of word2vec, fastText and GloVe: a word and its numbers on each line, with no quoting. All but GloVe
// start with the number of words and of dimensions.
import { count } from "../../core/format.ts";
import { defaultName, type Frame } from "../frame.ts";
import type { FrameBuilder } from "../grid/builder.ts";
import type { ReadOptions } from "../options.ts";
import { checkSize } from "../size.ts";
import type { Opened } from "./detect.ts";
import { eachLine, malformed, startTable } from "./lines.ts";

export async function readWordVectors(file: Opened, options: ReadOptions): Promise<Frame> {
  let table: FrameBuilder | undefined;
  let words: number | undefined;
  await eachLine(file, options, (text, line) => {
    const cells = text.replace(/ +$/, "").split(" ");
    if (!table) {
      const [rows, width] = cells.length === 2 ? cells.map(Number) : [undefined, cells.length - 1];
      checkSize(rows ?? 0, width, options);
      table = startTable(
        ["word", ...Array.from({ length: width }, (_, at) => defaultName(at))],
        1,
        rows ?? 0,
        options,
      );
      words = rows;
      if (words !== undefined) return;
    }
    // A few of GloVe's words hold spaces.
    const word = cells.splice(0, Math.max(1, cells.length - table.width + 1));
    if (cells.length < table.width - 1 || word.slice(1).some((part) => /^-?\d+\.\d+$/.test(part)))
      throw malformed("word-vector", `line ${line} does not have ${count(table.width - 1, "number")}`);
    table.store({ cells: [word.join(" "), ...cells], line });
  });
  if (!table || table.rows !== (words ?? table.rows))
    throw malformed(
      "word-vector",
      `it declares ${count(words ?? 0, "word")}, and has ${count(table?.rows ?? 0)}`,
    );
  return { ...table.finish(), indexed: true, allFeatures: true };
}
