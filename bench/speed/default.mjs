// The suites on the default method's speed.
import { markdownTable } from "../lib/markdown.mjs";
import { atLeast, atMost, verdict } from "./tables.mjs";

export const scanpy = {
  workloads: {
    "5000x16": { groups: 8 },
    "20000x50x12x1.5": { faster: 2, groups: 12 },
    "100000x50x12x1.5": { faster: 3, groups: 12 },
    "atlas-50000x30": { faster: 3, groups: 60 },
    "atlas-100000x50x12x200": { faster: 3, groups: 190 },
    "counts-50000x20000": { faster: 2, groups: 10 },
  },
  run(jobs, { stablek, peers }) {
    const rows = jobs.map((job) => {
      // The peer's warm run is its last, so the two are timed in the same minute.
      const [peer, run] = [peers.leiden(job), stablek.plain(job)];
      const [warm, cold] = [peer.warm / run.seconds, peer.cold / run.seconds];
      const target = verdict(
        atLeast(warm, job.target.faster, "×"),
        atLeast(run.recovered, job.target.groups, " groups"),
      );
      const quality = [run.k, peer.k, run.accuracy, peer.accuracy];
      return [
        job.title,
        run.seconds,
        peer.warm,
        warm,
        peer.cold,
        cold,
        ...quality,
        run.megabytes,
        peer.megabytes,
        target,
      ];
    });
    const both = (what) => [`stablek ${what}`, `scanpy ${what}`];
    const times = ["stablek s", "Warm scanpy s", "Times faster", "Cold scanpy s", "Times faster"];
    return [
      "## With no options, beside scanpy's Leiden",
      markdownTable(["Workload", ...times, ...["k", "ARI", "MB"].flatMap(both), "Target"], rows),
    ];
  },
};

export const linear = {
  workloads: {
    "atlas-100000x50x12x200": {},
    "atlas-1000000x50x12x200": { times: 12, megabytes: 3000, groups: 195 },
  },
  run(jobs, { stablek }) {
    const rows = jobs.map((job) => {
      const { seconds, megabytes, recovered } = stablek.plain(job);
      const ratio = seconds / stablek.plain(jobs[0]).seconds;
      const target = verdict(
        atMost(ratio, job.target.times, "×"),
        atMost(megabytes, job.target.megabytes, " MB"),
        atLeast(recovered, job.target.groups, " groups"),
      );
      return [job.title, seconds, ratio, megabytes, recovered, target];
    });
    return [
      "## With no options, as the rows grow",
      markdownTable(["Workload", "Seconds", "Times the first", "MB", "Groups recovered", "Target"], rows),
    ];
  },
};

export const predict = {
  workloads: {
    "atlas-100000x50x12x200": { repeated: 98 },
    "atlas-1000000x50x12x200": { times: 0.5, repeated: 98 },
    "1000000x50x12x1.5": { times: 0.5, repeated: 98 },
    "counts-50000x20000": { repeated: 98 },
  },
  run(jobs, { stablek }) {
    const rows = jobs.map((job) => {
      const [run, { seconds, megabytes, repeated }] = [stablek.plain(job), stablek.predicting(job)];
      const ratio = seconds / run.seconds;
      const target = verdict(
        atMost(ratio, job.target.times, "×"),
        atLeast(100 * repeated, job.target.repeated, "%"),
      );
      return [job.title, run.seconds, seconds, ratio, megabytes, 100 * repeated, target];
    });
    const header = [
      "Workload",
      "Clustering s",
      "Predicting s",
      "Times",
      "MB",
      "Labels repeated, %",
      "Target",
    ];
    return ["## Predicting a table, beside clustering it", markdownTable(header, rows)];
  },
};
