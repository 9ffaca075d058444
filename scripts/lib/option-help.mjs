// The types of the options derive from the table in src/options/table.ts, where their help is data. This writes
// that help into the declarations as JSDoc, which TypeScript carries over to the derived types.
import ts from "typescript";
import { load } from "./load.mjs";

/** Per constant that `source` declares as a set of options, its properties. */
function declaredSets(source) {
  return source.statements
    .filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => declarationList.declarations)
    .filter(
      ({ type }) => type && ts.isTypeLiteralNode(type) && /\bhelp:|\bOption</.test(type.getText(source)),
    )
    .map(({ name, type }) => ({ set: name.text, properties: type.members }));
}

/** `declarations`, with each option's help and default above it. */
export async function withOptionHelp(declarations) {
  const [table, { helpOf }] = await Promise.all([load("src/options/table.ts"), load("src/options/sets.ts")]);
  const tableSets = Object.values(table).filter((value) => typeof value === "object");
  const source = ts.createSourceFile("index.d.ts", declarations, ts.ScriptTarget.Latest);
  const comments = declaredSets(source).flatMap(({ set, properties }) => {
    // A call's set joins some of the table's. A name alone does not say which: `columns` has two meanings.
    const names = properties.map(({ name }) => name.text);
    const parts = table[set]
      ? [table[set]]
      : tableSets.filter((part) => Object.keys(part).every((name) => names.includes(name)));
    return properties.map((property) => {
      const name = property.name.text;
      const helps = new Set(parts.flatMap((part) => (part[name] ? helpOf(part[name]) : [])));
      if (helps.size !== 1)
        throw new Error(`${set}.${name} has ${helps.size} help texts in the table, not 1.`);
      return { at: property.getStart(source), text: `/** ${[...helps][0]}. */\n\t` };
    });
  });
  return comments.reduceRight((all, { at, text }) => all.slice(0, at) + text + all.slice(at), declarations);
}
