import { expect } from "vitest";
import { asFlag, InputError, isWarning, notesOf, toText } from "../../src/core/messages.ts";
import { loadTable } from "../../src/prepare/read-table.ts";

export const bytes = (text) => (typeof text === "string" ? new TextEncoder().encode(text) : text);

/** Reads a file's text or bytes, and its annotations' likewise. Messages are worded as the command does. */
export function read(text, options = {}) {
  const annotations = options.annotations && bytes(options.annotations);
  return loadTable(bytes(text), { ...options, annotations }).then((table) => ({
    ...table,
    notes: notesOf(table.messages, asFlag),
    warnings: table.messages.filter(isWarning).map((message) => toText(message, asFlag)),
  }));
}

/** The message of the `InputError` that reading gives, as the command words it. */
export async function refusal(text, options = {}) {
  const error = await read(text, options).catch((caught) => caught);
  expect(error).toBeInstanceOf(InputError);
  return toText(error, asFlag);
}

export function rowsOf({ data, rows, columns }) {
  return Array.from({ length: rows }, (_, row) => [...data.subarray(row * columns, (row + 1) * columns)]);
}

export const columnOf = (table, at) => rowsOf(table).map((row) => row[at]);

/** Everything that a table says about how it was read. */
export const said = (table) => table.messages.map((message) => toText(message, asFlag)).join("\n");
