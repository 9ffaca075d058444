// The suites that compare the build with itself, or with an earlier release.
import { markdownTable } from "../lib/markdown.mjs";
import { RELEASE } from "./stablek.mjs";
import { atLeast, atMost, verdict } from "./tables.mjs";

const PAPER = ["--method", "paper"];
const METHODS = ["auto", "paper"];
/** Two medians of one program differ by about this much. */
const NOISE = 1.05;

export const release = {
  workloads: { "150x4": {}, "1000x8": {}, "5000x16": {}, "500x5000": {}, "2000x768": {}, "20000x16": {} },
  run(jobs, { stablek }) {
    const rows = jobs.map((job) => {
      const flags = [...PAPER, "--backend", "cpu"];
      const [seconds, releaseSeconds] =
        stablek.inTurns(job, [{ flags }, { flags, released: true }]).seconds ?? [];
      const ratio = seconds / releaseSeconds;
      return [job.title, seconds, releaseSeconds, ratio, verdict(atMost(ratio, NOISE, "×"))];
    });
    return [
      `## \`paper\` on the CPU, beside ${RELEASE}`,
      markdownTable(["Workload", "Seconds", `${RELEASE} s`, "Ratio", "Target"], rows),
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
  // Recording 2,500 members on 20,000 rows would take a software adapter minutes.
  workloads: { "5000x16": { waits: 25 }, "20000x16": { flags: ["--ensembles", "20"] } },
  run(jobs, { stablek }) {
    const rows = jobs.flatMap((job) =>
      METHODS.map((method) => {
        const flags = ["--method", method, ...(job.target.flags ?? [])];
        const [now, before] = [false, true].map((released) => stablek.instant(job, flags, { released }));
        const ratio = now.mainSeconds / before.mainSeconds;
        const target = verdict(atMost(ratio, 0.25, "×"), atMost(now.waits, job.target.waits, " waits"));
        return [
          job.title,
          flags.slice(1).join(" "),
          now.mainSeconds,
          before.mainSeconds,
          ratio,
          now.waits,
          before.waits,
          target,
        ];
      }),
    );
    const header = [
      "Method",
      "Main thread s",
      `${RELEASE} s`,
      "Ratio",
      "Waits",
      `${RELEASE} waits`,
      "Target",
    ];
    return [
      "## The host's share, on a device that answers at once",
      "CPU seconds after the table is read. They are the floor on any GPU, and no GPU's timing.",
      markdownTable(["Workload", ...header], rows),
    ];
  },
};

export const wide = {
  workloads: { "2000x768": { faster: 3 }, "500x5000": { faster: 3 } },
  run(jobs, { stablek }) {
    const rows = jobs.map((job) => {
      const [now, before] = [false, true].map((released) => stablek.onAdapter(job, PAPER, { released }));
      const [ratio, table] = [before.seconds / now.seconds, 4 * job.rows * job.columns];
      const target = verdict(
        atLeast(ratio, job.target.faster, "×"),
        atMost(now.uploaded / table, 3, " tables"),
      );
      return [
        job.title,
        now.seconds,
        before.seconds,
        ratio,
        now.uploaded / table,
        before.uploaded / table,
        target,
      ];
    });
    const header = ["Seconds", `${RELEASE} s`, "Times faster", "Uploaded", `${RELEASE} uploaded`, "Target"];
    return [
      `## Wide tables by \`paper\` on WebGPU, beside ${RELEASE}`,
      `On ${stablek.adapterName}. Uploads are in multiples of the table in 32-bit floats.`,
      markdownTable(["Workload", ...header], rows),
    ];
  },
};
