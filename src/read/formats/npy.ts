import { parse } from "npyjs";
import { inputError } from "../../core/messages.ts";
import { allocateColumns, type Frame, makeFrame, setValue } from "../frame.ts";
import { frameFromRows } from "../grid/from-rows.ts";
import type { ReadOptions } from "../options.ts";
import { checkSize } from "../size.ts";
import { damaged } from "./source.ts";

type Parsed = Pick<ReturnType<typeof parse>, "shape" | "fortranOrder"> & { data: unknown };

/** Text has cells of one length, padded with zeros. The library makes one string of them all, which overflows. */
function parseTexts(bytes: Uint8Array<ArrayBuffer>, type: string): Parsed {
  const view = new DataView(bytes.buffer);
  const start = bytes[6] > 1 ? 12 + view.getUint32(8, true) : 10 + view.getUint16(8, true);
  const header = new TextDecoder().decode(bytes.subarray(0, start));
  const shape = (/'shape':\s*\(([^)]*)/.exec(header)?.[1].match(/\d+/g) ?? []).map(Number);
  const units = type[2] === "U" ? new Uint32Array(bytes.buffer, start) : bytes.subarray(start);
  const length = Number.parseInt(type.slice(3), 10);
  const data = Array.from({ length: Math.floor(units.length / length) }, (_, at) =>
    Array.from(units.subarray(at * length, (at + 1) * length), (code) =>
      code ? String.fromCodePoint(code) : "",
    ).join(""),
  );
  return { data, shape, fortranOrder: /'fortran_order':\s*True/.test(header) };
}

function parseArray(bytes: Uint8Array<ArrayBuffer>): Parsed {
  const header = String.fromCharCode(...bytes.subarray(0, 256));
  const type = /'descr':\s*('[^']*'|\[)/.exec(header)?.[1];
  if (type && !/^'[<|][biufUS]\d/.test(type)) {
    throw inputError("unreadable-file")`The .npy file's dtype is ${type === "[" ? "a record" : type}. Save
      it with .astype("float64").`;
  }
  try {
    return type && /[US]/.test(type) ? parseTexts(bytes, type) : parse(bytes.buffer);
  } catch (error) {
    throw damaged(".npy", error);
  }
}

/** Reads a NumPy array of one or two dimensions. */
export function readNpy(bytes: Uint8Array<ArrayBuffer>, options: ReadOptions): Frame {
  const { data, shape, fortranOrder } = parseArray(bytes);
  if (shape.length < 1 || shape.length > 2) {
    throw inputError("unreadable-file")`The .npy array has ${shape.length} dimensions. Reshape it to rows ×
      columns.`;
  }
  const [rows, width = 1] = shape;
  checkSize(rows, width, options);
  const values = data as ArrayLike<unknown>;
  if (values.length !== rows * width || rows < 0) {
    throw damaged(".npy", `${values.length} values for a shape of ${rows} × ${width}`);
  }
  const cell = (row: number, at: number): unknown =>
    values[fortranOrder ? at * rows + row : row * width + at];
  if (typeof values[0] === "string") {
    const rowAt = (_: unknown, row: number): unknown[] =>
      Array.from({ length: width }, (_, at) => cell(row, at));
    return frameFromRows(Array.from({ length: rows }, rowAt), options, "array row");
  }
  const columns = allocateColumns(new Array(width).fill(""), rows);
  for (let row = 0; row < rows; row++) {
    for (let at = 0; at < width; at++) {
      const value = values[fortranOrder ? at * rows + row : row * width + at];
      if (typeof value === "number" && Number.isFinite(value)) columns[at].numbers[row] = value;
      else setValue(columns[at], row, typeof value === "boolean" ? Number(value) : value);
    }
  }
  return makeFrame(rows, columns, { named: false });
}
