// One call from Python or R. The request comes on standard input and the reply leaves on standard output, each as one
// message. Meanwhile progress goes to standard error, a line of JSON at a time.

import { CodedError, errorText, InputError, toText } from "../../core/messages.ts";
import type { Control } from "../../core/progress.ts";
import type { Model } from "../../model/model.ts";
import { print } from "../stdout.ts";
import { CALLS, type Given } from "./calls.ts";
import { fromLanguage, type Language, wordingOf } from "./languages.ts";
import { decodeMessage, encodeMessage } from "./message.ts";
import { receive, type SentTable } from "./table.ts";

/** Milliseconds between two lines of progress. */
const INTERVAL = 100;

interface Request extends Pick<Given, "stored" | "keeps" | "kept"> {
  call: string;
  language: Language;
  options?: Record<string, unknown> | null;
  table?: SentTable;
  /** The text of a model's file, as the option `match` is. */
  model?: string;
}

async function readRequest(): Promise<Request> {
  const chunks: Buffer[] = [];
  for await (const chunk of process.stdin) chunks.push(chunk);
  // Unlike `Buffer.concat`, this starts at a multiple of 8 whatever the size.
  const bytes = Buffer.allocUnsafeSlow(chunks.reduce((size, { length }) => size + length, 0));
  chunks.reduce((at, chunk) => at + chunk.copy(bytes, at), 0);
  return decodeMessage(bytes) as Request;
}

async function openModel(text: unknown): Promise<Model | undefined> {
  return typeof text === "string"
    ? (await import("../../model/parse.ts")).modelFromText(text, "The file")
    : undefined;
}

async function answer({
  call,
  language,
  options: given,
  table,
  stored,
  model: text,
  keeps,
  kept,
}: Request): Promise<object> {
  const wording = wordingOf(language);
  let next = 0;
  const onProgress: Control["onProgress"] = ({ stage, fraction, message }) => {
    if (!message && performance.now() < next) return;
    next = performance.now() + INTERVAL;
    console.error(JSON.stringify({ stage, fraction, notice: message && toText(message, wording) }));
  };
  try {
    const received = table && receive(table, given ?? {});
    const options = fromLanguage(received?.options ?? given ?? {}, CALLS[call].options, language);
    const model = await openModel(text);
    if (options.match) options.match = await openModel(options.match);
    const fitted = Array.isArray(model?.recipe?.inputs) ? model.recipe : undefined;
    const rows = () => received?.rows({ ...options, fitted }) ?? [];
    return await CALLS[call].run({
      rows,
      options: { ...options, onProgress },
      stored,
      model,
      keeps,
      kept,
      wording,
    });
  } catch (error) {
    const code = error instanceof CodedError ? error.code : "uncoded";
    return { error: { text: errorText(error, wording), code, badInput: error instanceof InputError } };
  }
}

export async function serve(): Promise<void> {
  // The caller has gone, perhaps killed, and nobody waits for the answer.
  process.stderr.on("error", () => process.exit(1));
  for (const part of encodeMessage(await answer(await readRequest()))) print(part);
}
