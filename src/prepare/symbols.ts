// Genes go by their names in options and models, which are ids that last, and by their symbols in what people read.
import type { Frame } from "../read/frame.ts";
import type { PrepareOptions, Table } from "./table.ts";

/** The options, with the name of each gene that they give by its symbol. */
export function withoutSymbols(options: PrepareOptions, { symbols, columns: all }: Frame): PrepareOptions {
  if (!symbols) return options;
  const names = new Map(Array.from(symbols, ([name, symbol]) => [symbol, name]));
  for (const { name } of all) names.delete(name);
  const nameOf = (given: string): string => names.get(given) ?? given;
  const { columns, exclude, describe, logColumns, weights } = options;
  const lists = Object.entries({ columns, exclude, describe, logColumns }).flatMap(([option, list]) =>
    list ? [[option, list.map(nameOf)]] : [],
  );
  const weighed = Object.entries(weights ?? {}).map(([given, weight]) => [nameOf(given), weight]);
  return {
    ...options,
    ...Object.fromEntries(lists),
    ...(weights && { weights: Object.fromEntries(weighed) }),
  };
}

/** The table with its features under their symbols. Its recipe keeps their names. */
export function withSymbols(table: Table, { symbols }: Frame): Table {
  if (!symbols) return table;
  const shown = (name: string): string => symbols.get(name) ?? name;
  const { features, unreduced, originals } = table;
  return {
    ...table,
    features: features.map(shown),
    unreduced: unreduced && { ...unreduced, features: unreduced.features.map(shown) },
    originals: originals?.map((own) => ({ ...own, name: shown(own.name) })) ?? null,
  };
}
