import { openFolder } from "#platform/folder";
import { openSlurm } from "#platform/slurm";
import { repaysGpu } from "../backend/cost.ts";
import { count } from "../core/format.ts";
import type { Message } from "../core/messages.ts";
import { inputError, note, warning } from "../core/messages.ts";
import { type Control, Step } from "../core/progress.ts";
import type { Options } from "../options/sets.ts";
import { pick } from "../options/sets.ts";
import { type HARDWARE, option, RESOURCES, SLURM } from "../options/table.ts";
import { checkClusterOptions } from "../run/options.ts";
import { workloadOf } from "../run/workload.ts";
import type { ExecutionOptions, Pending } from "./execution.ts";
import type { Outcome, Plan, PlannedInput } from "./plan.ts";
import { makeRun } from "./plan.ts";
import type { Store } from "./store.ts";

type Hardware = Options<typeof HARDWARE>;

async function openStore(plan: Plan, { out, dryRun }: ExecutionOptions): Promise<Store | null> {
  if (out === undefined) return null;
  const folder = openFolder(out);
  return (await import("./store.ts")).Store.open(folder, plan, !dryRun);
}

async function readAll(plan: Plan, store: Store | null): Promise<(Outcome | null)[]> {
  const outcomes: (Outcome | null)[] = [];
  for (const run of plan.tasks.keys()) outcomes.push(store && (await store.read(store.runs[run])));
  return outcomes;
}

/** The back end for the missing runs: that of the finished ones, so that all can be compared. */
function settleBackend(
  outcomes: (Outcome | null)[],
  asked: Hardware["backend"] = "auto",
): Hardware["backend"] {
  const used = outcomes.find(Boolean)?.backend.name;
  if (!used || asked === "auto" || asked === used) return used ?? asked;
  throw inputError("bad-folder")`The folder was made with other settings: ${option("backend")} was ${used},
    and is now ${asked}. Give ${option("out")} another folder.`;
}

async function runHere(
  plan: Plan,
  store: Store | null,
  outcomes: (Outcome | null)[],
  hardware: Hardware,
  step: Step,
): Promise<void> {
  const jobs = plan.tasks.map(({ input, rows, angular: _, ...settings }) =>
    workloadOf({ rows, columns: plan.inputs[input].columns }, checkClusterOptions(settings)),
  );
  const costs = jobs.map(({ rows, columns, members, kMax }) => rows * (columns + 8) * members * kMax);
  const missing = [...outcomes.keys()].filter((run) => !outcomes[run]);
  let { backend } = hardware;
  // The first run settles the back end for all, so one that would look for a GPU goes first.
  const large = backend === "auto" ? missing.findIndex((run) => repaysGpu(jobs[run])) : -1;
  if (large > 0) missing.unshift(...missing.splice(large, 1));
  const total = missing.reduce((sum, run) => sum + costs[run], 0);
  let spent = 0;
  for (const [at, run] of missing.entries()) {
    const stage = `run ${outcomes.length - missing.length + at + 1} of ${outcomes.length}`;
    const part = step.part(spent / total, (spent + costs[run]) / total, stage);
    const task = plan.tasks[run];
    // Two combinations may come to the same run.
    let outcome = await store?.read(store.runs[run]);
    if (!outcome) {
      outcome = await makeRun(plan.inputs[task.input] as PlannedInput, task, { ...hardware, backend }, part);
      await store?.write(store.runs[run], outcome);
    }
    outcomes[run] = outcome;
    backend = outcome.backend.name;
    spent += costs[run];
  }
}

/** Gives the job scripts of a dry run, and none otherwise. */
async function runOnSlurm(
  plan: Plan,
  store: Store,
  execution: ExecutionOptions,
  hardware: Hardware,
  step: Step,
): Promise<string[]> {
  const { SlurmExecutor } = await import("./slurm-executor.ts");
  const { gpus, retries = SLURM.retries.default } = execution;
  // What the login node has says nothing of the others.
  const backend = hardware.backend === "webgpu" || (hardware.backend === "auto" && gpus) ? "webgpu" : "cpu";
  const resources = { ...pick(execution, RESOURCES), threads: hardware.threads };
  const executor = new SlurmExecutor(openSlurm(), store, { resources, backend }, retries);
  if (execution.dryRun) return executor.scripts();
  await store.writeInputs(plan.inputs);
  await executor.run(step.part(0, 1, "Slurm"), !execution.detach);
  return [];
}

/** Makes the plan's missing runs, and gives every run's outcome in the plan's order. */
export async function execute(
  plan: Plan,
  options: ExecutionOptions & Hardware & Control,
): Promise<Outcome[] | Pending> {
  const step = new Step(options, "start");
  step.report(0);
  const onSlurm = options.executor === "slurm";
  if (onSlurm && !options.dryRun) await openSlurm().check();
  const store = await openStore(plan, options);
  let outcomes = await readAll(plan, store);
  const hardware = { backend: settleBackend(outcomes, options.backend), threads: options.threads };
  const finished = (): Outcome[] => outcomes.filter((outcome) => outcome !== null);
  const total = outcomes.length;
  if (finished().length > 0) step.report(0, note`${finished().length} of ${total} runs are already done.`);
  const others = (await store?.countOthers()) ?? 0;
  if (others > 0) {
    step.report(
      0,
      note`The folder also holds ${count(others, "run")} outside this grid, kept in runs/ and left out of the
      results.`,
    );
  }
  let scripts: string[] = [];
  if (finished().length < total && onSlurm && store) {
    scripts = await runOnSlurm(plan, store, options, hardware, step);
    outcomes = await readAll(plan, store);
  } else if (finished().length < total) await runHere(plan, store, outcomes, hardware, step);
  if (options.dryRun || finished().length < total) {
    return { formatVersion: 1, finished: finished().length, total, scripts };
  }
  step.report(1);
  return finished();
}

/** Makes one run of the plan in the folder `out`, unless it is done. This is all that a Slurm task does. */
export async function executeOne(out: string, run: number, hardware: Hardware): Promise<boolean> {
  const store = await (await import("./store.ts")).Store.join(openFolder(out));
  const task = store.plan.tasks[run];
  if (!task)
    throw inputError(
      "bad-folder",
    )`The runs in ${store.path} go from 0 to ${store.plan.tasks.length - 1}, not to
      ${run}.`;
  if (await store.read(run)) return false;
  const input = await store.readInput(task.input);
  await store.write(run, await makeRun(input, task, hardware, new Step()));
  return true;
}

/** A warning for runs that did not all use one kind of back end, as when it was changed while jobs waited. */
export function backendWarnings(outcomes: Outcome[]): Message[] {
  const mixed = outcomes.some(({ backend }) => backend.name !== outcomes[0].backend.name);
  const doubt = warning("doubtful-runs");
  return mixed
    ? [doubt`Some runs were made on the CPU and others on WebGPU, so they differ by rounding.`]
    : [];
}
