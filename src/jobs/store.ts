import { hex } from "../core/format.ts";
import { inputError, phrase, warning } from "../core/messages.ts";
import { option } from "../options/table.ts";
import type { Folder } from "../platform/folder.ts";
import { bytesOf, digest, fingerprint } from "./fingerprint.ts";
import { differenceOf, type Grown, grow } from "./grow.ts";
import type { Outcome, Plan, PlannedInput } from "./plan.ts";
import { EARLIER_RULES, readStored, type StoredPlan, storedPlan, storedRun, writeStored } from "./stored.ts";

const RUNS = "runs";
const PLAN = `${RUNS}/plan.json`;
const ELSEWHERE = phrase`It is left as it is. Give ${option("out")} another folder.`;

function readPlan(folder: Folder): Promise<StoredPlan | null> {
  return readStored(folder, PLAN, storedPlan, ELSEWHERE);
}

function isRun(name: string): boolean {
  return /^\d+\.json$/.test(name);
}

/** The folder's plan with the wanted runs in it. It is written only with `writes`. */
async function takeIn(
  folder: Folder,
  wanted: StoredPlan,
  writes: boolean,
): Promise<Grown & { isNew: boolean }> {
  const refuse = inputError("bad-folder");
  const found = await readPlan(folder);
  if (!found && (await folder.list(RUNS)).some(isRun))
    throw refuse`${folder.path} holds runs but no ${PLAN} to say what they are. ${ELSEWHERE}`;
  if (found && found.settings.command !== wanted.settings.command)
    throw refuse`${folder.path} was made by stablek ${String(found.settings.command)}. ${ELSEWHERE}`;
  const grown = grow(found ?? { ...wanted, inputs: [], tasks: [] }, wanted);
  if (found && grown.runs.every((run) => run >= found.tasks.length))
    throw refuse`${folder.path} was made ${differenceOf(found, wanted)}. ${ELSEWHERE}`;
  // The plan of a release that recorded no origins stays as it is, until it grows.
  const hasNewOrigins = found?.inputs.some(
    ({ release, origins }, at) => release && origins?.length !== grown.plan.inputs[at].origins?.length,
  );
  const isNew = grown.plan.tasks.length > (found?.tasks.length ?? 0) || Boolean(hasNewOrigins);
  if (isNew && writes) await writeStored(folder, PLAN, grown.plan);
  return { ...grown, isNew };
}

/** Finished runs, a file each in the `runs` folder. Any number of processes may add to it. */
export class Store {
  readonly #folder: Folder;
  readonly #plan: StoredPlan;
  readonly #inputs: number[];
  /** Per run that it was opened for, its number in the folder. */
  readonly runs: number[];

  private constructor(folder: Folder, { plan, inputs, runs }: Grown) {
    this.#folder = folder;
    this.#plan = plan;
    this.#inputs = inputs;
    this.runs = runs;
  }

  /** Refuses a folder that has no run in common with the plan. New runs are listed in it only with `writes`. */
  static async open(folder: Folder, { inputs, ...plan }: Plan, writes: boolean): Promise<Store> {
    const id = hex(crypto.getRandomValues(new Uint8Array(6)));
    const wanted = { id, inputs: await Promise.all(inputs.map(fingerprint)), ...plan };
    const seen = await takeIn(folder, wanted, false);
    return new Store(
      folder,
      seen.isNew && writes ? await folder.locked(RUNS, () => takeIn(folder, wanted, true)) : seen,
    );
  }

  /** The store with every run that the folder lists, or null if it has none. */
  static async find(folder: Folder): Promise<Store | null> {
    const plan = await readPlan(folder);
    return plan && new Store(folder, { plan, inputs: [], runs: [...plan.tasks.keys()] });
  }

  /** The store as a job finds it. */
  static async join(folder: Folder): Promise<Store> {
    const store = await Store.find(folder);
    if (store) return store;
    throw inputError("bad-folder")`${folder.path} has no ${PLAN}. Is the folder shared with this machine?`;
  }

  get id(): string {
    return this.#plan.id;
  }

  get path(): string {
    return this.#folder.path;
  }

  /** The folder of the jobs' logs. */
  get logs(): string {
    return `${this.path}/${RUNS}`;
  }

  get plan(): StoredPlan {
    return this.#plan;
  }

  locked<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#folder.locked(RUNS, work);
  }

  /** The numbers of its runs that have no file, ascending. */
  async missing(): Promise<number[]> {
    const names = new Set(await this.#folder.list(RUNS));
    return [...new Set(this.runs)].filter((run) => !names.has(`${run}.json`)).sort((a, b) => a - b);
  }

  /** How many finished runs the folder holds besides its own. */
  async countOthers(): Promise<number> {
    const own = new Set(this.runs.map((run) => `${run}.json`));
    return (await this.#folder.list(RUNS)).filter((name) => isRun(name) && !own.has(name)).length;
  }

  async read(run: number): Promise<Outcome | null> {
    const name = `${RUNS}/${run}.json`;
    const remedy = "Delete it, and the same command runs it again.";
    const stored = await readStored(this.#folder, name, storedRun, remedy);
    if (stored && (stored.id !== this.id || stored.run !== run)) {
      throw inputError("bad-folder")`${name} in ${this.path} is the result of another run. ${remedy}`;
    }
    if (!stored) return null;
    const outcome = stored.outcome as unknown as Outcome;
    const release = EARLIER_RULES[stored.formatVersion];
    if (release && this.#plan.tasks[run].method === "auto") {
      outcome.warnings.push(warning(
        "doubtful-runs",
      )`k was chosen by the default rule of stablek ${release}, which
        has been replaced. To run everything by today's, give ${option("out")} another folder.`);
    }
    return outcome;
  }

  write(run: number, outcome: Outcome): Promise<void> {
    return writeStored(this.#folder, `${RUNS}/${run}.json`, { id: this.id, run, outcome });
  }

  /** Copies the inputs into the folder, so that jobs need neither the user's files nor the reading of them. */
  async writeInputs(inputs: Plan["inputs"]): Promise<void> {
    for (const [place, input] of inputs.entries()) {
      if (!("data" in input)) continue;
      const { data, truth } = input;
      const at = this.#inputs[place];
      // A sound copy is left alone: jobs may be reading it.
      if (await this.readInput(at).catch(() => null)) continue;
      await this.#folder.write(`${RUNS}/input-${at}.features`, bytesOf(data));
      if (truth) await this.#folder.write(`${RUNS}/input-${at}.truth`, bytesOf(truth));
    }
  }

  async readInput(at: number): Promise<PlannedInput> {
    const { rows, columns, ...digests } = this.#plan.inputs[at];
    const read = async (part: "features" | "truth"): Promise<ArrayBuffer> => {
      const name = `${RUNS}/input-${at}.${part}`;
      const bytes = await this.#folder.read(name);
      if (bytes && (await digest(bytes)) === digests[part]) return new Uint8Array(bytes).buffer;
      throw inputError("bad-folder")`${name} in ${this.path} is missing or damaged. The same command writes
        it again.`;
    };
    const truth = digests.truth ? new Int32Array(await read("truth")) : null;
    return { data: new Float64Array(await read("features")), rows, columns, truth };
  }

  async lastLogLine(name: string): Promise<string | undefined> {
    const bytes = await this.#folder.read(`${RUNS}/${name}`);
    return bytes ? new TextDecoder().decode(bytes).trim().split("\n").at(-1) : undefined;
  }
}
