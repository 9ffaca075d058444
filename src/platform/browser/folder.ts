import { inputError } from "../../core/messages.ts";
import { option } from "../../options/table.ts";
import type { Folder } from "../folder.ts";

export function openFolder(_path: string): Folder {
  throw inputError("bad-folder")`A browser has no folders. Leave out ${option("out")}: the result holds
    every run.`;
}
