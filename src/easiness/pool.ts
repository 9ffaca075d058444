import type { Step } from "../core/progress.ts";
import { type Batch, Pool } from "../runtime/pool.ts";
import type { Problem } from "./problem.ts";
import { tasks } from "./tasks.ts";
import script from "./worker.ts?script";

type Tasks = typeof tasks;

/** The workers of one call. Each gets the problem once, and keeps its search tree from stage to stage. */
export class EasinessPool {
  readonly #pool: Pool<Tasks>;
  /** A pool sends `shared` again for each new batch object, so every stage refills this one. */
  #batch: { shared: Problem };

  constructor(problem: Problem, workers: number) {
    this.#pool = new Pool(tasks, script, workers);
    this.#batch = { shared: problem };
  }

  get problem(): Problem {
    return this.#batch.shared;
  }

  /** Sends the problem again, now with its models. */
  shareModels(models: unknown[]): void {
    this.#batch = { shared: { ...this.problem, models } };
  }

  run<Name extends keyof Tasks>(
    task: Name,
    batch: Omit<Batch<Tasks[Name]>, "shared">,
    step: Step,
  ): Promise<void> {
    return this.#pool.run(task, Object.assign(this.#batch, batch), step);
  }

  dispose(): void {
    this.#pool.dispose();
  }
}
