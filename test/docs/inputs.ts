// A user's folder: the package installed, and small files under the names that the examples use.
import { copyFileSync, cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/command.ts";

const ROWS = 30;
const rows = Array.from({ length: ROWS }, (_, row) => row);
const csv = (lines, delimiter = ",") => `${lines.map((cells) => cells.join(delimiter)).join("\n")}\n`;
/** A positive value that differs a little by row, and much between the odd and the even rows. */
const value = (row, column) => 100 * (1 + ((row + column) % 2)) + ((row * 7 + column * 3) % 13);
const values = (row, columns) => Array.from({ length: columns }, (_, column) => value(row, column));

const points = csv([["x", "y", "z"], ...rows.map((row) => values(row, 3))]);
const customers = csv([
  ["customer", "Customer ID", "Plan", "Orders", "Spend"],
  ...rows.map((row) => [`c${row}`, `C-${row}`, row % 2 ? "Pro" : "Free", ...values(row, 2)]),
]);
const genes = Array.from({ length: 40 }, (_, gene) => [`G${gene}`, ...rows.map((row) => value(row, gene))]);

const WRITTEN = {
  "my.csv": points,
  "cells.csv": points,
  "customers.csv": customers,
  "new-customers.csv": customers,
  "expression.tsv": csv([["gene", ...rows.map((row) => `T-${row}`)], ...genes], "\t"),
  "members.csv": csv([
    [...Array.from({ length: 20 }, (_, at) => `m${at}`), "class"],
    ...rows.map((row) => [...Array.from({ length: 20 }, (_, at) => row % (2 + 2 * (at % 2))), row % 2]),
  ]),
  "illustration.csv": csv([
    ["x", "y", "M", "M2", "N"],
    ...rows.map((row) => [...values(row, 2), row % 2, row % 3, Number(row < ROWS / 2)]),
  ]),
};

const COPIED = {
  "wine.csv": "data/wine.csv",
  "new-wine.csv": "data/wine.csv",
};

export function fillWithInputs(folder) {
  for (const [name, contents] of Object.entries(WRITTEN)) writeFileSync(join(folder, name), contents);
  for (const [name, from] of Object.entries(COPIED)) copyFileSync(join(root, from), join(folder, name));
  cpSync(join(root, "data"), join(folder, "data"), { recursive: true });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/stablek"), "junction");
}
