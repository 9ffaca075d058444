// The counts that 10x Genomics' Cell Ranger writes. The files have cells as columns; the frame has them as rows.
import { count, listNames } from "../../core/format.ts";
import { errorWithin, inputError, note } from "../../core/messages.ts";
import type { Listing } from "../../platform/bytes.ts";
import { type Frame, makeFrame } from "../frame.ts";
import type { ReadOptions } from "../options.ts";
import { type Entries, namesColumn, type Stored, uniqueNames, withRows } from "../sparse.ts";
import { type Opened, openFile } from "./detect.ts";
import { eachLine, tabCells } from "./lines.ts";
import { parseMarket } from "./matrix-market.ts";

const EXPRESSION = "Gene Expression";

/** Keeps the columns at `kept`, in place. */
function keepColumns({ rowOf, columnOf, values }: Entries, kept: number[], columns: number): Entries {
  const places = new Int32Array(columns).fill(-1);
  for (const [place, column] of kept.entries()) places[column] = place;
  let end = 0;
  for (let at = 0; at < values.length; at++) {
    if (places[columnOf[at]] < 0) continue;
    rowOf[end] = rowOf[at];
    values[end] = values[at];
    columnOf[end++] = places[columnOf[at]];
  }
  return {
    rowOf: rowOf.subarray(0, end),
    columnOf: columnOf.subarray(0, end),
    values: values.subarray(0, end),
  };
}

/** Antibodies, guides and peaks are counted on other scales, so they are left out where there are genes. */
export function tenxFrame(entries: Stored, barcodes: string[], features: string[], types: string[]): Frame {
  const others = types.includes(EXPRESSION) ? [...new Set(types)].filter((type) => type !== EXPRESSION) : [];
  const kept = [...features.keys()].filter((at) => !others.includes(types[at]));
  const names = uniqueNames(kept.map((at) => features[at]));
  const sparse = {
    ...(others.length > 0 ? keepColumns(withRows(entries), kept, features.length) : entries),
    names,
  };
  const left = note`Kept the genes, and left out ${count(features.length - kept.length, "feature")} of ${listNames(others)}.`;
  return makeFrame(barcodes.length, [namesColumn(barcodes)], {
    indexed: true,
    allFeatures: true,
    sparse,
    messages: others.length > 0 ? [left] : [],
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
