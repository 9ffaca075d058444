// One call from Python or R. The request comes on standard input and the reply leaves on standard output, each as one
// message. Meanwhile progress goes to standard error, a line of JSON at a time.

import { CodedError, errorText, InputError, toText } from "../../core/messages.ts";
import type { Control } from "../../core/progress.ts";
import type { Model } from "../../model/model.ts";
import { print } from "../stdout.ts";
import { CALLS, type Sent } from "./calls.ts";
import { fromLanguage, withOwnDoctor, wordingOf } from "./languages.ts";
import { decodeMessage, encodeMessage, joinParts } from "./message.ts";
import { receive } from "./table.ts";

/** Milliseconds between two lines of progress. */
const INTERVAL = 100;

interface Request extends Sent {
  call: string;
  options?: Record<string, unknown> | null;
  /** The text of a model's file, as the option `match` is. */
  model?: string;
}

async function readRequest(): Promise<Request> {
  const chunks: Buffer[] = [];
  for await (const chunk of process.stdin) chunks.push(chunk);
  return decodeMessage(joinParts(chunks)) as Request;
}

async function openModel(text: unknown): Promise<Model | undefined> {
  return typeof text === "string"
    ? (await import("../../model/parse.ts")).modelFromText(text, "The file")
    : undefined;
}

async function answer({ call, options: given, model: text, ...sent }: Request): Promise<object> {
  const { language, table } = sent;
  const wording = wordingOf(language);
  let next = 0;
  const onProgress: Control["onProgress"] = ({ stage, fraction, message }) => {
    if (!message && performance.now() < next) return;
    next = performance.now() + INTERVAL;
    console.error(
      JSON.stringify({
        stage,
        fraction,
        notice: message && withOwnDoctor(toText(message, wording), language),
      }),
    );
  };
  try {
    const received = table && receive(table, given ?? {});
    const options = fromLanguage(received?.options ?? given ?? {}, CALLS[call].options, language);
    const model = await openModel(text);
    if (options.match) options.match = await openModel(options.match);
    const fitted = Array.isArray(model?.recipe?.inputs) ? model.recipe : undefined;
    const rows = () => received.rows({ ...options, fitted });
    return await CALLS[call].run({ ...sent, rows, options: { ...options, onProgress }, model, wording });
  } catch (error) {
    const code = error instanceof CodedError ? error.code : "uncoded";
    return {
      error: {
        text: withOwnDoctor(errorText(error, wording), language),
        code,
        badInput: error instanceof InputError,
      },
    };
  }
}

export async function serve(): Promise<void> {
  // The caller has gone, perhaps killed, and nobody waits for the answer.
  process.stderr.on("error", () => process.exit(1));
  for (const part of encodeMessage(await answer(await readRequest()))) print(part);
}
