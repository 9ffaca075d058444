// AnnData on disk: a matrix of cells by genes, with `obs` describing the cells and `var` the genes.

import { Dataset, Group } from "h5wasm";
import { listNames, quote } from "../../core/format.ts";
import { inputError, note } from "../../core/messages.ts";
import { option } from "../../options/table.ts";
import { columnOf, type Frame, makeFrame } from "../frame.ts";
import { GENE_FIELDS, genesBehind, readGenes, type Values } from "../genes.ts";
import { NameIndex } from "../names.ts";
import type { ReadOptions } from "../options.ts";
import { checkSize } from "../size.ts";
import { namesColumn, uniqueNames } from "../sparse.ts";
import { datasetAt, readCompressed, readDense, valuesAt } from "./hdf5-arrays.ts";

/** A data frame's columns in order, its index first. Each is read when it is wanted. */
type Fields = [name: string, read: () => ArrayLike<unknown>][];

/** A matrix, and the data frame that names its columns; an embedding has none. */
interface Layer {
  name: string;
  path: string;
  genes?: string;
}

function keysAt(file: Group, path: string): string[] {
  const group = file.keys().includes(path) && file.get(path);
  return group instanceof Group ? group.keys() : [];
}

function withLevels(codes: ArrayLike<unknown>, levels: ArrayLike<unknown>): unknown[] {
  return Array.from(codes, (code) => (Number(code) < 0 ? null : String(levels[Number(code)])));
}

function readColumn(frame: Group, name: string): ArrayLike<unknown> {
  const column = frame.get(name);
  if (column instanceof Group) {
    if (column.keys().includes("codes"))
      return withLevels(valuesAt(column, "codes"), readColumn(column, "categories"));
    const mask = valuesAt(column, "mask");
    return Array.from(valuesAt(column, "values"), (value, row) => (mask[row] ? null : value));
  }
  // AnnData 0.7 kept the levels beside the columns.
  const values = valuesAt(frame, name);
  return column instanceof Dataset && "categories" in column.attrs
    ? withLevels(values, valuesAt(frame, `__categories/${name}`))
    : values;
}

function fieldsOf(file: Group, path: string): Fields {
  const frame = file.get(path);
  if (frame instanceof Group) {
    const { _index: index, "column-order": order } = frame.attrs;
    const names = [String(index.value), ...(Array.isArray(order?.value) ? order.value.map(String) : [])];
    return [...new Set(names)].map((name) => [name, () => readColumn(frame, name)]);
  }
  // Before 0.7 it was an array of records, with the levels under `uns`.
  const records = Array.from(valuesAt(file, path) as ArrayLike<unknown[]>);
  const members = datasetAt(file, path).metadata.compound_type?.members ?? [];
  return members.map(({ name }, at) => {
    const [values, levels] = [records.map((record) => record[at]), `${name}_categories`];
    return [
      name,
      () =>
        keysAt(file, "uns").includes(levels) ? withLevels(values, valuesAt(file, `uns/${levels}`)) : values,
    ];
  });
}

function layersOf(file: Group): Layer[] {
  const has = (name: string): boolean => file.keys().includes(name);
  return [
    ...(has("X") ? [{ name: "X", path: "X", genes: "var" }] : []),
    ...keysAt(file, "layers").map((name) => ({ name, path: `layers/${name}`, genes: "var" })),
    ...(keysAt(file, "raw").includes("X") ? [{ name: "raw", path: "raw/X", genes: "raw/var" }] : []),
    ...(has("raw.X") ? [{ name: "raw", path: "raw.X", genes: "raw.var" }] : []),
    ...keysAt(file, "obsm").map((name) => ({ name, path: `obsm/${name}` })),
  ];
}

function readValues(file: Group, { name, path, genes }: Layer, rows: number, options: ReadOptions): Values {
  const matrix = file.get(path);
  if (matrix instanceof Group && "_index" in matrix.attrs)
    return {
      columns: fieldsOf(file, path)
        .slice(1)
        .map(([field, read]) => columnOf(field, read())),
    };
  const { attrs } = matrix as Group;
  const shape =
    matrix instanceof Group ? (attrs.shape ?? attrs.h5sparse_shape).value : datasetAt(file, path).shape;
  const [height, width = 1, ...more] = Array.from(shape as ArrayLike<unknown>, Number);
  if (more.some((length) => length !== 1)) {
    throw inputError("unreadable-file")`${quote(name)} has ${2 + more.length} dimensions, and a table has two.
      Reshape it to a row per cell, or choose another with ${option("layer")}.`;
  }
  checkSize(rows, matrix instanceof Group ? 1 : width, options);
  const names = genes
    ? uniqueNames(Array.from(fieldsOf(file, genes)[0][1](), String))
    : Array.from({ length: Math.min(width, 1e6) }, (_, at) => `${name}.${at + 1}`);
  if (height !== rows || width !== names.length) throw new Error(`${path} does not fit obs and var`);
  if (!(matrix instanceof Group))
    return { columns: readDense(datasetAt(file, path), rows, names, options.signal) };
  const by = String((attrs["encoding-type"] ?? attrs.h5sparse_format).value).startsWith("csr")
    ? "rows"
    : "columns";
  return { columns: [], sparse: { ...readCompressed(matrix, rows, width, by, options.signal), names } };
}

function readLayer(
  file: Group,
  layer: Layer,
  rows: number,
  options: ReadOptions,
): ReturnType<typeof readGenes> {
  const fields = (layer.genes ? fieldsOf(file, layer.genes) : []).flatMap(([name, read]) =>
    GENE_FIELDS.some((known) => known === name) ? [[name, read()]] : [],
  );
  return readGenes(readValues(file, layer, rows, options), Object.fromEntries(fields), options);
}

export function readAnnData(file: Group, options: ReadOptions): Frame {
  const layers = layersOf(file);
  const names = layers.map(({ name }) => name);
  const wanted = options.layer ?? options.fitted?.layer;
  if (wanted === undefined && names[0] !== "X") {
    throw inputError(
      "unreadable-file",
    )`The h5ad file has no matrix X. Name one of its layers or embeddings with
      ${option("layer")}: ${listNames(names) || "it has none"}.`;
  }
  const layer = layers[new NameIndex(names).find(wanted ?? "X", option("layer"), "layer")];
  const [[, readIndex], ...obs] = fieldsOf(file, "obs");
  const cells = Array.from(readIndex(), String);
  const { columns, messages: said, ...matrix } = readLayer(file, layer, cells.length, options);
  const annotations = obs.map(([name, read]) => {
    const column = columnOf(name, read());
    return {
      ...column,
      literal: true,
      role: column.numbers.every(Number.isNaN) ? ("labels" as const) : ("annotation" as const),
    };
  });
  if ([...annotations, ...columns].some(({ numbers }) => numbers.length !== cells.length))
    throw new Error("a column is not as long as obs");
  const hint = note`Read X, not ${listNames(names.slice(1))}. Choose another with ${option("layer")}.`;
  const wantsGenes = !layer.genes && names[0] === "X" && !options.survey;
  const readX = (own: ReadOptions): Frame => {
    const { columns: genes, ...rest } = readLayer(file, layers[0], cells.length, own);
    return makeFrame(cells.length, genes, rest);
  };
  const behind = wantsGenes ? genesBehind(readX, options) : { messages: [] };
  const messages = [...(wanted === undefined && names.length > 1 ? [hint] : []), ...said, ...behind.messages];
  const details = { indexed: true, allFeatures: true, ...matrix, ...behind, messages };
  return makeFrame(cells.length, [namesColumn(cells), ...columns, ...annotations], details);
}
