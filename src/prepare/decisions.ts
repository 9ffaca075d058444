// What preparation did and why, as a result's `preparation` and as lines for the user.
import { listWords } from "../core/format.ts";
import { type Message, note } from "../core/messages.ts";
import { omit } from "../options/sets.ts";
import { option } from "../options/table.ts";

/** A step that was taken, and why. */
export interface PreparationStep {
  /** The option that holds its setting, or `leaveOut`, `codes`, `weigh`, `centreRows` or `layers`, which have none. */
  step: string;
  reason: string;
  /** Whether stablek decided on it. */
  automatic: boolean;
  /** The columns that it concerns, if only some. */
  columns?: string[];
  /** The layer that it concerns, from 1, if only one. */
  layer?: number;
}

/** `what` was done, in words, where stablek decided on it. */
export type Decision = PreparationStep & { what?: string };

/** A message that tells of a step. */
export function telling(
  message: Message,
  step: string,
  reason: string,
  columns?: string[],
  automatic = true,
): Message {
  const told: PreparationStep = { step, reason, automatic, ...(columns && { columns }) };
  return Object.assign(message, { told });
}

/** The steps that `messages` tell of, and the messages without them. */
export function partMessages(
  messages: (Message & { told?: PreparationStep })[],
): [PreparationStep[], Message[]] {
  return [messages.flatMap(({ told }) => told ?? []), messages.map((message) => omit(message, "told"))];
}

/** The names of the columns that `preparation` left out. */
export function leftOut(preparation: PreparationStep[]): string[] {
  return preparation.flatMap(({ step, columns = [], automatic }) =>
    step === "leaveOut" && automatic ? columns : [],
  );
}

export function sayDecisions(decisions: Decision[]): Message {
  const said = decisions.filter(({ what }) => what);
  if (said.length === 0) {
    return decisions.some(({ automatic }) => !automatic)
      ? note`Prepared: the values need no step beyond those asked for.`
      : note`Prepared: left the values as they are, as they look to be in one unit.`;
  }
  const clauses = [...new Set(said.map(({ reason }) => reason))].map((reason) => {
    const done = said.flatMap((own) => (own.reason === reason && own.what) || []);
    return `${listWords([...new Set(done)])}, as ${reason}`;
  });
  return note`Prepared: ${clauses.join("; ")}. ${option("prepare", "none")} clusters the values as they are.`;
}
