// A command's MODEL.
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { openPath } from "#platform/files";
import type { Model } from "../model/model.ts";
import { modelFromText } from "../model/parse.ts";

export async function readModel(path: string): Promise<Model> {
  return modelFromText(await text(Readable.from((await openPath(path)).chunks())), path);
}
