// Measures the programs in bench/peers/.
import { join } from "node:path";
import { adjustedRand } from "../../dist/index.js";
import { root } from "../../scripts/lib/programs.mjs";
import { measure, medianRun } from "../lib/measure.mjs";
import { findNpmPackage, findPython, findRscript } from "../lib/peers.mjs";
import { Absent } from "./results.mjs";
import { workload } from "./workload.mjs";

export const MEMBERS = 2500;
const TRIAL_MEMBERS = 100;
/** Up to this many cells, a trial would save nothing. */
const SMALL_JOB = 10_000;
/** The values of OMP_NUM_THREADS that scikit-learn is given. */
const THREADS = ["default", "1"];
const NPM_PEERS = { "ml-kmeans": ["ml-kmeans.mjs", "7.0.1"], "gpu.js": ["gpu-js.mjs", "2.24.1"] };

const script = (name) => join(root, "bench/peers", name);
const fastest = (runs) => runs.reduce((best, run) => (run.seconds < best.seconds ? run : best));

function present(found, name, remedy = "`--install` adds it") {
  if (!found) throw new Absent(`${name} is not installed; ${remedy}.`);
  return found;
}

function threadEnvironment(threads) {
  const blas = Object.keys(process.env).filter((name) => name.startsWith("OPENBLAS_"));
  const unset = Object.fromEntries(blas.map((name) => [name, undefined]));
  return { ...unset, OMP_NUM_THREADS: threads === "default" ? undefined : threads };
}

export class Peers {
  #results;
  #settings;
  #warmed;

  /** `settings` are `{ install, trial, members }`, as the options of `npm run bench`. */
  constructor(results, settings) {
    this.#results = results;
    this.#settings = settings;
  }

  /** The whole procedure in Python, with the faster thread setting: `{ seconds, megabytes, stages, … }`. */
  python(job) {
    const trial = this.#settings.trial && job.rows * job.columns > SMALL_JOB;
    const trialOf = (threads) => {
      const args = ["--runs", String(TRIAL_MEMBERS), "--last-stage", "ensembles"];
      return { threads, seconds: this.#peerPy(job, threads, args).total };
    };
    const candidates = trial ? [fastest(THREADS.map(trialOf)).threads] : THREADS;
    const best = fastest(candidates.map((threads) => this.#peerPy(job, threads, [])));
    return { ...best, threads: best.threads && (trial ? `${best.threads}, by trial` : best.threads) };
  }

  /** The whole of scanpy's Leiden, and then the same again: `{ cold, warm, megabytes, k, accuracy }`. */
  leiden(job) {
    return this.#results.get(`scanpy ${job.name}`, () => {
      const python = present(
        findPython(["scanpy", "igraph"], { ...this.#settings, name: "scanpy" }),
        "scanpy",
      );
      const on = (own) =>
        measure(python, [script("leiden.py"), own.binary().path], { env: threadEnvironment("default") });
      // One small run fills numba's cache.
      this.#warmed ??= on(workload("5000x16"));
      const run = on(job);
      const { labels, ...seconds } = JSON.parse(run.stdout);
      return {
        ...run,
        ...seconds,
        k: new Set(labels).size,
        accuracy: adjustedRand(labels, job.binary().truth),
      };
    });
  }

  /** The whole of ConsensusClusterPlus: `{ seconds, megabytes }`. */
  r(job) {
    return this.#results.get(`ConsensusClusterPlus ${job.name}`, () => {
      const rscript = present(findRscript(this.#settings), "ConsensusClusterPlus");
      return medianRun(() => measure(rscript, [script("consensus-cluster-plus.R"), job.file()]));
    });
  }

  /** The same with its own settings: hierarchical members on `resamples` subsamples, for k up to `kMax`. */
  rHierarchical(job, { kMax, resamples }) {
    return this.#results.get(`ConsensusClusterPlus hc ${job.name}, ${kMax}, ${resamples}`, () => {
      const rscript = present(findRscript(this.#settings), "ConsensusClusterPlus");
      const args = [script("consensus-hierarchical.R"), job.file(), String(kMax), String(resamples)];
      return medianRun(() => measure(rscript, args));
    });
  }

  /** K-means in the npm package `name`, as `#kMeans`. `environment` gives the variables that it needs. */
  npmKMeans(name, job, environment = () => ({})) {
    const [file, version] = NPM_PEERS[name];
    return this.#kMeans(name, job, (args) => {
      const folder = present(findNpmPackage(name, version, this.#settings), name);
      return measure(process.execPath, [script(file), ...args, folder], { env: environment() });
    });
  }

  /** Batched k-means in PyTorch, as `#kMeans`, with its `device`. */
  torchKMeans(job) {
    return this.#kMeans("PyTorch", job, (args) => {
      const remedy = "STABLEK_PYTHON can name a Python that has it";
      const python = present(findPython(["torch"], { name: "torch" }), "PyTorch", remedy);
      return measure(python, [script("torch-kmeans.py"), ...args]);
    });
  }

  /** `{ seconds, iterations, members }`: the `members` that were timed, and their seconds scaled to all. */
  #kMeans(name, job, run) {
    const { members } = this.#settings;
    return this.#results.get(`${name} ${job.name}, ${members} members`, () => {
      const { kmeans, ...rest } = JSON.parse(run([job.file(), String(members)]).stdout);
      return { ...rest, members, seconds: (kmeans * MEMBERS) / members };
    });
  }

  #peerPy(job, threads, args) {
    return this.#results.get([`peer.py ${job.name}, threads ${threads}`, ...args].join(" "), () => {
      const python = present(findPython(["sklearn", "scipy"], this.#settings), "scikit-learn");
      const env = threadEnvironment(threads);
      const run = medianRun(() => measure(python, [script("peer.py"), job.file(), ...args], { env }));
      const { iterations, k, total, ...stages } = JSON.parse(run.stdout);
      return { ...run, threads, iterations, k, total, stages };
    });
  }
}
