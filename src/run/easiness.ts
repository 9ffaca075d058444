import { partitionAt, UNSEEN } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { NamedLabels } from "../easiness/clusterings.ts";
import type { ValidateResult } from "../easiness/result.ts";
import { validateTable } from "../easiness/validate.ts";
import { againstClasses, sortClasses } from "../indices/adjusted-rand.ts";
import type { Answer } from "../model/confidence.ts";
import { pick, withDefaults } from "../options/sets.ts";
import { EASINESS } from "../options/table.ts";
import { pickTableRows } from "./details.ts";
import type { Stages } from "./stages.ts";

const RUNNERS_UP = 3;
const QUARTILES = [0.25, 0.5, 0.75];

/** Among the members that drew the answer's k, those at the quartiles of agreement with it. */
function typicalMembers({ members, consensus }: Stages, answer: Omit<Answer, "confidence">): NamedLabels[] {
  const rivals = consensus.membersByK[answer.sizes.length - 2];
  if (!rivals?.length) return [];
  const labelsOf = (member: number) =>
    Array.from(partitionAt(members.partitions, member), (label) => (label === UNSEEN ? null : label));
  const clusters = sortClasses(new Int32Array(answer.labels));
  const ranked = Array.from(rivals, (member) => ({
    member,
    agreement: againstClasses(partitionAt(members.partitions, member), clusters),
  })).sort((a, b) => a.agreement - b.agreement);
  // Members that agree with it equally are, all but surely, one partition.
  const quartiles = QUARTILES.map((quartile) => ranked[Math.floor(quartile * ranked.length)]);
  const picked = quartiles.filter(({ agreement }, at) => agreement !== quartiles[at - 1]?.agreement);
  return picked.map(({ member }) => ({ name: `member ${member}`, labels: labelsOf(member) }));
}

/** The instance easiness of the answer, of the runners-up and of typical members, on the fitted rows. */
export function judgeAnswer(
  stages: Stages,
  answer: Omit<Answer, "confidence">,
  step: Step,
): Promise<ValidateResult> {
  const { choice, job } = stages;
  const table = job.fitted ? pickTableRows(job.table, job.fitted) : job.table;
  const runnersUp = choice.alternatives.filter(({ k }) => k > 1).slice(0, RUNNERS_UP);
  const clusterings = [
    { name: "answer", labels: answer.labels },
    ...runnersUp.map(({ k }) => ({ name: `k = ${k}`, labels: choice.labelsByK[k - 2] })),
    ...typicalMembers(stages, answer),
  ];
  return validateTable(table, clusterings, withDefaults(pick(job.settings, EASINESS), EASINESS), step);
}
