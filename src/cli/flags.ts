// Flags from the table of options. None has a default or a range here: the library holds those.
import { type Command, Option as Flag, InvalidArgumentError } from "commander";
import { asFlag } from "../core/messages.ts";
import { splitNames } from "../options/checks.ts";
import type { Option, OptionSet } from "../options/sets.ts";
import { helpOf } from "../options/sets.ts";

export function parseNumber(text: string): number {
  if (/^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number, such as 20 or 0.8.");
}

/** A list of names that is given twice adds to itself. */
const SYNTAXES: Record<
  Option["syntax"],
  { argument: string; parse?(text: string, earlier?: unknown): unknown }
> = {
  switch: { argument: "" },
  switches: { argument: "" },
  text: { argument: " <value>" },
  number: { argument: " <n>", parse: parseNumber },
  numbers: {
    argument: " <a,b>",
    parse: (text) => text.split(",").map((item) => (item.includes(":") ? item : parseNumber(item))),
  },
  names: {
    argument: " <a,b>",
    parse: (text, earlier = []) => [...(earlier as string[]), ...splitNames(text)],
  },
  pairs: { argument: " <column=value>", parse: (text, earlier = []) => [...(earlier as string[]), text] },
};

/** A switch and its opposite, given together, are the list of both values. */
function addOpposite(command: Command, flag: Flag): void {
  const opposite = new Flag(`--no-${flag.name()}`, `Beside ${flag.long}: also run without it`);
  command.addOption(opposite.helpGroup(flag.helpGroupHeading ?? ""));
  const given = new Set<boolean>();
  for (const each of [flag, opposite]) {
    command.on(`option:${each.name()}`, () =>
      command.setOptionValue(flag.attributeName(), [...given.add(each === flag)].sort()),
    );
  }
}

/** Declares a flag for each option of each set, under that set's heading. */
export function addFlags(command: Command, sets: Record<string, OptionSet>): Command {
  for (const [heading, set] of Object.entries(sets)) {
    for (const [option, entry] of Object.entries(set)) {
      const { argument, parse } = SYNTAXES[entry.syntax];
      const value = entry.choices ? ` <${entry.choices.join("|")}>` : argument;
      const flag = new Flag(asFlag({ option, values: [] }) + value, helpOf(entry)).helpGroup(`${heading}:`);
      command.addOption(parse ? flag.argParser(parse) : flag);
      if (entry.syntax === "switches") addOpposite(command, flag);
      else if (entry.opposite)
        command.addOption(new Flag(`--no-${flag.name()}`, entry.opposite).helpGroup(`${heading}:`));
    }
  }
  return command;
}

/** The flags that every command with a result has. */
export interface OutputFlags {
  json?: boolean;
  out?: string;
  overwrite?: boolean;
  profile?: boolean;
}
