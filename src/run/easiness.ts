import { labelsOfRows, numberBySize, partitionAt, rangeGroup, UNSEEN } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { NamedLabels } from "../easiness/clusterings.ts";
import type { ValidateResult } from "../easiness/result.ts";
import { validateTable } from "../easiness/validate.ts";
import { againstClasses, sortClasses } from "../indices/adjusted-rand.ts";
import { pick, withDefaults } from "../options/sets.ts";
import { EASINESS } from "../options/table.ts";
import { pickTableRows } from "./details.ts";
import type { Found } from "./found.ts";
import type { Job } from "./job.ts";

const RUNNERS_UP = 3;
const QUARTILES = [0.25, 0.5, 0.75];

/** Among the members that drew the answer's k, those at the quartiles of agreement with it, for some fitted rows. */
function typicalMembers(
  { members, consensus, seats, answer, seatOf }: Found,
  places: Uint32Array,
): NamedLabels[] {
  const rivals = consensus.membersByK[answer.sizes.length - 2];
  if (!rivals?.length) return [];
  const labelsOf = (member: number) => {
    const labels = partitionAt(members.partitions, member);
    return Array.from(places, (place) => labels[seatOf(place)]).map((label) =>
      label === UNSEEN ? null : label,
    );
  };
  const clusters = sortClasses(new Int32Array(labelsOfRows(answer.labels, seats)));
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
  { table, fitted, settings }: Job,
  found: Found,
  step: Step,
): Promise<ValidateResult> {
  const { choice, levels, covered } = found;
  const outliers = new Set(found.outliers);
  const places = rangeGroup(0, fitted.length).filter((place) => !outliers.has(fitted[place]));
  const rows = places.map((place) => fitted[place]);
  const cuts = found.cuts();
  const runnersUp = choice.alternatives.flatMap(({ k }) => {
    const labels = cuts[k - 2] ?? levels.find(({ sizes }) => sizes.length === k)?.labels;
    return labels ? [{ name: `k = ${k}`, labels: covered ? labels : labelsOfRows(labels, rows) }] : [];
  });
  const clusterings = [
    { name: "answer", labels: numberBySize(labelsOfRows(found.answer.labels, rows)).labels },
    ...runnersUp.slice(0, RUNNERS_UP),
    ...typicalMembers(found, places),
  ];
  const own = rows.length < table.rows ? pickTableRows(table, rows) : table;
  return validateTable(own, clusterings, withDefaults(pick(settings, EASINESS), EASINESS), step);
}
