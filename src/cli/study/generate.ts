import { type GenerateOptions, generate } from "../../generate/generate.ts";
import type { SetName } from "../../generate/names.ts";
import { print } from "../stdout.ts";

/** Characters written at a time. A large set's CSV would not fit in one string. */
const CHUNK = 1 << 20;

export async function printSet(name: SetName, options: GenerateOptions): Promise<void> {
  const { data, rows, columns, features, truth } = generate(name, options);
  let text = `${features.join(",")},class\n`;
  for (let row = 0; row < rows; row++) {
    text += `${data.subarray(row * columns, (row + 1) * columns).join(",")},${truth[row]}\n`;
    if (text.length < CHUNK && row < rows - 1) continue;
    if (!(await print(text))) return;
    text = "";
  }
}
