// The suites that compare the build with itself, or with an earlier release.
import { markdownTable } from "../lib/markdown.mjs";
import { RELEASE } from "./stablek.mjs";
import { atLeast, atMost, verdict } from "./tables.mjs";

const PAPER = ["--method", "paper"];
const METHODS = ["auto", "paper"];
/** Two medians of one program differ by about this much. */
const NOISE = 1.05;

/** Past this many rows, the release's default left rows out. */
const ALL_ROWS = 2000;

export const release = {
  workloads: {
    "150x4": {},
    "1000x8": {},
    "2000x16": {},
    "2000x50x12x1.5": {},
    "500x5000": {},
    "2000x768": {},
    "5000x16": {},
    "20000x16": {},
  },
  run(jobs, { stablek }) {
    const rows = jobs.flatMap((job) =>
      (job.rows > ALL_ROWS ? ["paper"] : METHODS).map((method) => {
        const flags = ["--method", method, "--backend", "cpu"];
        const [seconds, releaseSeconds] =
          stablek.inTurns(job, [{ flags }, { flags, released: true }]).seconds ?? [];
        const ratio = seconds / releaseSeconds;
        return [job.title, method, seconds, releaseSeconds, ratio, verdict(atMost(ratio, NOISE, "×"))];
      }),
    );
    return [
      `## On the CPU, beside ${RELEASE}`,
      markdownTable(["Workload", "Method", "Seconds", `${RELEASE} s`, "Ratio", "Target"], rows),
    ];
  },
};

export const resample = {
  workloads: { "130x5000x4x0.3": { flags: ["--k-max", "6"] }, "2000x16": {} },
  run(jobs, { stablek }) {
    const rows = jobs.flatMap((job) =>
      METHODS.map((method) => {
        const flags = ["--method", method, "--backend", "cpu", ...(job.target.flags ?? [])];
        const [plain, resampled] =
          stablek.inTurns(job, [{ flags }, { flags: [...flags, "--resample", "0.8"] }]).seconds ?? [];
        return [
          job.title,
          method,
          plain,
          resampled,
          resampled / plain,
          verdict(atMost(resampled / plain, 2.5, "×")),
        ];
      }),
    );
    return [
      "## `--resample 0.8` beside a plain run",
      markdownTable(["Workload", "Method", "Plain s", "Resampled s", "Ratio", "Target"], rows),
    ];
  },
};

export const host = {
  workloads: {
    "5000x16": { flags: PAPER, waits: 25 },
    "100000x16": { flags: PAPER, percent: 8 },
    "atlas-1000000x50x12x200": { percent: 33.3 },
  },
  run(jobs, { stablek }) {
    const rows = jobs.map((job) => {
      const { flags = [], percent, waits } = job.target;
      const [run, onCpu] = [stablek.instant(job, flags), stablek.counted(job, flags, "cpu")];
      const share = (100 * run.hostSeconds) / onCpu.hostSeconds;
      const target = verdict(atMost(share, percent, "%"), atMost(run.waits, waits, " waits"));
      return [
        job.title,
        flags[1] ?? "auto",
        run.hostSeconds,
        onCpu.hostSeconds,
        share,
        run.mainSeconds,
        run.waits,
        target,
      ];
    });
    const header = ["Method", "Host s", "CPU back end s", "Share, %", "Main thread s", "Waits", "Target"];
    return [
      "## The host's share, on a device that answers at once",
      "CPU seconds of all threads, after the table is read and prepared. They are the floor on any GPU, and no GPU's timing.",
      markdownTable(["Workload", ...header], rows),
    ];
  },
};

export const neighbours = {
  workloads: { "20000x50x12x1.5": { faster: 3 } },
  run(jobs, { stablek }) {
    const rows = jobs.map((job) => {
      const [now, before] = [false, true].map((released) => stablek.neighbours(job, { released }));
      const ratio = before.exact / now.exact;
      return [
        job.title,
        now.exact,
        before.exact,
        ratio,
        now.all,
        verdict(atLeast(ratio, job.target.faster, "×")),
      ];
    });
    const header = ["Every pair, s", `${RELEASE} s`, "Times faster", "As the default searches, s", "Target"];
    return [
      `## Each row's 16 nearest on WebGPU, beside ${RELEASE}`,
      `On ${stablek.adapterName}.`,
      markdownTable(["Workload", ...header], rows),
    ];
  },
};

export const wide = {
  workloads: { "2000x768": {}, "500x5000": {} },
  run(jobs, { stablek }) {
    const rows = jobs.map((job) => {
      const { seconds, uploaded } = stablek.counted(job, PAPER, "webgpu");
      const tables = uploaded / (4 * job.rows * job.columns);
      return [job.title, seconds, tables, verdict(atMost(tables, 3, " tables"))];
    });
    return [
      "## Wide tables by `paper` on WebGPU",
      `On ${stablek.adapterName}. Uploads are in multiples of the table in 32-bit floats.`,
      markdownTable(["Workload", "Seconds", "Uploaded", "Target"], rows),
    ];
  },
};
