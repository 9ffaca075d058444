import iris from "../data/iris.csv?raw";
import wine from "../data/wine.csv?raw";
import { type GenerateOptions, generate, type SetName } from "../src/browser.ts";
import { formatCsv } from "../src/core/csv.ts";

const SHAPES: Record<string, GenerateOptions> = { blobs: { rows: 600, clusters: 6, spread: 12, seed: 168 } };

/** A built-in set as a CSV file whose last column is `class`, so that it is read as any other file is. */
export function builtInSet(name: string): Blob {
  if (name === "iris" || name === "wine") return new Blob([{ iris, wine }[name]]);
  const { data, columns, features, truth } = generate(name as SetName, SHAPES[name]);
  const rows = truth.map((label, row) => [...data.subarray(row * columns, (row + 1) * columns), label]);
  return new Blob([formatCsv([...features, "class"], rows)]);
}
