// JSON that keeps typed arrays, for the line between the tests and the back end in Deno.
// Their values cross as text, since JSON has no Infinity.

export function encode(value) {
  const spell = (_key, part) =>
    ArrayBuffer.isView(part) ? { typed: part.constructor.name, values: Array.from(part, String) } : part;
  return `${JSON.stringify(value, spell)}\n`;
}

export function decode(line) {
  return JSON.parse(line, (_key, part) => (part?.typed ? globalThis[part.typed].from(part.values) : part));
}
