// The counts that 10x Genomics' Cell Ranger writes. The files have cells as columns; the frame has them as rows.

import { count, listNames } from "../../core/format.ts";
import { errorWithin, inputError } from "../../core/messages.ts";
import type { Listing } from "../../platform/bytes.ts";
import { type Frame, makeFrame } from "../frame.ts";
import { genesAlone } from "../genes.ts";
import type { ReadOptions } from "../options.ts";
import { namesColumn, type Stored, uniqueNames } from "../sparse.ts";
import { type Opened, openFile } from "./detect.ts";
import { eachLine, tabCells } from "./lines.ts";
import { parseMarket } from "./matrix-market.ts";

export function tenxFrame(entries: Stored, barcodes: string[], features: string[], types: string[]): Frame {
  const genes = genesAlone({ columns: [], sparse: { ...entries, names: features } }, types);
  const sparse = genes.sparse && { ...genes.sparse, names: uniqueNames(genes.sparse.names) };
  return makeFrame(barcodes.length, [namesColumn(barcodes)], {
    indexed: true,
    allFeatures: true,
    sparse,
    messages: genes.messages,
  });
}

export async function readTenxFolder(folder: Listing, options: ReadOptions): Promise<Frame> {
  // GEO puts a sample's name in front of each file's.
  async function read<Part>(ending: string, parse: (file: Opened) => Promise<Part>): Promise<Part> {
    const names = [...folder.keys()].filter(
      (name) => name[0] !== "." && new RegExp(`(?:${ending})(?:\\.gz)?$`).test(name),
    );
    if (new Set(names.map((name) => name.replace(/\.gz$/, ""))).size !== 1) {
      throw inputError(
        "unreadable-file",
      )`The input is a folder, so it is read as 10x Genomics counts. That needs one each of
        matrix.mtx, barcodes.tsv and features.tsv or genes.tsv, and it has ${names.length > 0 ? listNames(names) : `no ${ending.replace("|", " or ")}`}.
        For any other table, name its file.`;
    }
    return openFile(folder.get(names[0]) as string, options.signal)
      .then(parse)
      .catch((error) => {
        throw errorWithin(`In ${names[0]}`, error);
      });
  }
  const readLines = async (file: Opened): Promise<string[][]> => {
    const lines: string[][] = [];
    await eachLine(file, options, (text) => lines.push(tabCells(text)));
    return lines;
  };
  const { rows, columns, rowOf, columnOf, values } = await read("matrix.mtx", (file) =>
    parseMarket(file, options),
  );
  const barcodes = await read("barcodes.tsv", readLines);
  const features = await read("features.tsv|genes.tsv", readLines);
  if (features.length !== rows || barcodes.length !== columns) {
    throw inputError(
      "unreadable-file",
    )`The 10x matrix has ${count(rows, "feature")} and ${count(columns, "cell")}, but
      the lists beside it have ${count(features.length)} and ${count(barcodes.length)}. One may be truncated, or
      from another sample.`;
  }
  return tenxFrame(
    { rowOf: columnOf, columnOf: rowOf, values },
    barcodes.map(([barcode]) => barcode),
    features.map(([id, symbol]) => symbol || id),
    features.map(([, , type]) => type),
  );
}
