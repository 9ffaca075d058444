// Options and remedies as Python and R spell them.
import { listWords } from "../../core/format.ts";
import { DOCTOR, inputError, type Wording } from "../../core/messages.ts";
import { checkOptions, type OptionSet, refuseUnknown } from "../../options/sets.ts";

/** `estimator` is Python with scikit-learn's name for the seed. */
export type Language = "python" | "estimator" | "r";

type Remedy = (value?: string | number) => string;

const otherMark = (mark: string | number): string => (mark === "," ? "." : ",");

/** What stands for the options of reading a file, which the languages lack, and for the command's `doctor`. */
const OWN: Record<"python" | "r", { reading: Record<string, Remedy>; doctor: string }> = {
  python: {
    reading: {
      transpose: () => "`data.T`",
      id: () => "`data.set_index()`",
      join: () => "a list of tables",
      header: () => "`read_csv(header=0)`",
      delimiter: () => "`read_csv(sep=)`",
      decimal: (mark) => `\`read_csv(decimal=${mark ? `"${mark}", thousands="${otherMark(mark)}"` : ""})\``,
    },
    doctor: "`python -m stablek doctor`",
  },
  r: {
    reading: {
      transpose: () => "`t(x)`",
      id: () => "`rownames(x)`",
      join: () => "a list of tables",
      header: () => "`read.csv(header = TRUE)`",
      delimiter: () => "`read.csv(sep = )`",
      decimal: (mark) =>
        mark
          ? `\`readr::parse_number(locale = readr::locale(decimal_mark = "${mark}"))\``
          : "`read.csv(dec = )`",
    },
    doctor: "`stablek::doctor()`",
  },
};

function ownOf(language: Language): (typeof OWN)["r"] {
  return OWN[language === "r" ? "r" : "python"];
}

export function spell(option: string, language: Language): string {
  if (option === "seed" && language === "estimator") return "random_state";
  return option.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

export function wordingOf(language: Language): Wording {
  const equals = language === "r" ? " = " : "=";
  return ({ option, values }) => {
    const remedy = ownOf(language).reading[option];
    if (remedy) return remedy(values[0]);
    const [first, ...rest] = values.map((value) => JSON.stringify(value));
    const name = spell(option, language);
    return listWords(
      [first ? name + equals + first : name, ...rest].map((code) => `\`${code}\``),
      "or",
    );
  };
}

export function withOwnDoctor(text: string, language: Language): string {
  return text.replace(DOCTOR, ownOf(language).doctor);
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
  const options = Object.fromEntries(listed);
  const [reading, remedy] = Object.entries(ownOf(language).reading).find(([name]) => name in options) ?? [];
  if (remedy)
    throw inputError("unknown-option")`The option "${String(reading)}" is for files. Use ${remedy()}.`;
  refuseUnknown(options, [...names.keys()]);
  const checked = Object.entries(checkOptions(options, spelled));
  return Object.fromEntries(checked.map(([name, value]) => [names.get(name), value]));
}
