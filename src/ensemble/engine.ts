import type { Backend } from "../backend/backend.ts";
import { Cpu } from "../backend/cpu/cpu.ts";
import { workersFor } from "../backend/cpu/workers.ts";
import { type BackendChoice, type Job, openBackend } from "../backend/select.ts";

/** Where a call runs. */
export interface EngineOptions {
  /** `auto`, the default, takes a GPU only for a job that it speeds up. `webgpu` never falls back. */
  backend?: BackendChoice;
  /** The most threads to use; by default, all cores. */
  threads?: number;
}

export interface Engine {
  backend: Backend;
  cpu: Cpu;
}

/** Opens what a job of this size needs, for as long as `use` runs. */
export async function withEngine<Result>(
  job: Job,
  options: EngineOptions,
  use: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  const { workers, joins } = workersFor(job, options.threads);
  const cpu = new Cpu(workers, joins);
  try {
    const backend = await openBackend(options.backend ?? "auto", job, cpu);
    try {
      return await use({ backend, cpu });
    } finally {
      await backend.dispose();
    }
  } finally {
    await cpu.dispose();
  }
}
