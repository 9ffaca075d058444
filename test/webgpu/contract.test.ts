import { afterAll, beforeAll, describe } from "vitest";
import { backendContract } from "../backend/contract.ts";
import { open } from "./open.ts";

describe.each([
  ["its adapter's budget", {}],
  [
    "a workstation's threads and small buffers",
    { threads: 2 ** 16, work: 2 ** 34, lanes: 64, doubts: 12, piece: 20_000 },
  ],
])("WebGPU with %s", (_name, budget) => {
  let backend = null;
  beforeAll(async () => {
    ({ backend } = await open(budget));
  });
  afterAll(() => backend.dispose());
  backendContract(() => backend);
});
