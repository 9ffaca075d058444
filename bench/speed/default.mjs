// The suites on the default method's speed.
import { rareGroupFile } from "../lib/blobs.mjs";
import { markdownTable } from "../lib/markdown.mjs";
import { RELEASE } from "./stablek.mjs";
import { atLeast, atMost, verdict } from "./tables.mjs";
import { workload } from "./workload.mjs";

export const scanpy = {
  workloads: {
    "5000x16": { faster: 8 },
    "20000x50x12x1.5": { faster: 10 },
    "100000x50x12x1.5": { faster: 10 },
    "10000x2000x12x0.3": { faster: 5 },
  },
  run(jobs, { stablek, peers, withRelease }) {
    const rows = jobs.map((job) => {
      const [run, peer] = [stablek.plain(job), peers.leiden(job)];
      const before = withRelease ? stablek.plain(job, [], { released: true }) : {};
      const ratio = peer.seconds / run.seconds;
      const target = verdict(atLeast(ratio, job.target.faster, "×"), atLeast(run.accuracy, 0.99, " ARI"));
      return [
        job.title,
        run.seconds,
        peer.seconds,
        ratio,
        before.seconds,
        run.accuracy,
        peer.accuracy,
        run.megabytes,
        peer.megabytes,
        target,
      ];
    });
    const header = [
      "stablek s",
      "scanpy s",
      "Times faster",
      `${RELEASE} s`,
      "stablek ARI",
      "scanpy ARI",
      "stablek MB",
      "scanpy MB",
    ];
    return [
      "## With no options, beside scanpy's Leiden",
      markdownTable(["Workload", ...header, "Target"], rows),
    ];
  },
};

export const linear = {
  workloads: { "100000x16": {}, "1000000x16": { times: 12, megabytes: 1500 } },
  run(jobs, { stablek }) {
    const first = stablek.plain(jobs[0] ?? workload("100000x16"));
    const rows = jobs.map((job) => {
      const { seconds, megabytes, accuracy } = stablek.plain(job);
      const ratio = seconds / first.seconds;
      const target = verdict(
        atMost(ratio, job.target.times, "×"),
        atMost(megabytes, job.target.megabytes, " MB"),
      );
      return [job.title, seconds, ratio, megabytes, accuracy, target];
    });
    const { k, smallest } = stablek.plain({ name: "rare", file: () => rareGroupFile(100_000, 16) });
    return [
      "## With no options, as the rows grow",
      markdownTable(["Workload", "Seconds", "Times the first", "MB", "ARI", "Target"], rows),
      `With a ninth group of 100 rows among 100,000, k is ${k} and the smallest cluster has ${smallest} rows: ` +
        `${k === 9 && smallest === 100 ? "found" : "**missed**"}.`,
    ];
  },
};
