// Options as Python and R spell them.
import { listWords } from "../../core/format.ts";
import type { Wording } from "../../core/messages.ts";
import { checkOptions, type OptionSet } from "../../options/sets.ts";

/** `estimator` is Python with scikit-learn's name for the seed. */
export type Language = "python" | "estimator" | "r";

export function spell(option: string, language: Language): string {
  if (option === "seed" && language === "estimator") return "random_state";
  return option.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

export function wordingOf(language: Language): Wording {
  const equals = language === "r" ? " = " : "=";
  return ({ option, values }) => {
    const [first, ...rest] = values.map((value) => JSON.stringify(value));
    const name = spell(option, language);
    return listWords(
      [first ? name + equals + first : name, ...rest].map((code) => `\`${code}\``),
      "or",
    );
  };
}

/** Checks a language's options against `set`, and gives them under the library's names. One value stands for a list of it. */
export function fromLanguage(
  given: Record<string, unknown>,
  set: OptionSet,
  language: Language,
): Record<string, unknown> {
  const names = new Map(Object.keys(set).map((name) => [spell(name, language), name]));
  const spelled = Object.fromEntries(Array.from(names, ([own, name]) => [own, set[name]]));
  const isList = (name: string): boolean =>
    name !== "clusters" && ["names", "numbers"].includes(spelled[name]?.syntax);
  const listed = Object.entries(given).flatMap(([name, value]) =>
    value === null ? [] : [[name, isList(name) ? [value].flat() : value]],
  );
  const checked = Object.entries(checkOptions(Object.fromEntries(listed), spelled));
  return Object.fromEntries(checked.map(([name, value]) => [names.get(name), value]));
}
