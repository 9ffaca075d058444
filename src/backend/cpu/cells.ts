// The task on a piece of a search of cells.
import code, { type Exports } from "wasm:points";
import { Wasm } from "../../runtime/wasm.ts";
import type { Shard } from "../cells.ts";

let instance: Wasm<Exports> | undefined;

export function searchCells(
  { rows, blocks, starts }: Shard & { rows: Uint32Array },
  { columns, width, count }: { columns: number; width: number; count: number },
): Uint32Array {
  const size = rows.length / (columns + width + 1);
  instance ??= new Wasm(code);
  return instance.scope((wasm) => {
    const lists = wasm.reserve(8 * size * count);
    wasm.call.searchCells(
      wasm.put(rows),
      size,
      columns,
      width,
      wasm.put(blocks),
      wasm.put(starts),
      count,
      lists,
    );
    return wasm.view(Uint32Array, lists, 2 * size * count).slice();
  });
}
