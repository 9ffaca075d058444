import type { Member, MemberPlan } from "../../members/plan.ts";
import type { Batch } from "../../runtime/pool.ts";
import type { members, PackedMembers, Solved } from "./members.ts";

/** Rows × columns × members in one k-means task: a few milliseconds. */
const WORK_PER_TASK = 1_000_000;

function pack(drawn: Member[]): PackedMembers {
  const ks = new Uint8Array(drawn.length);
  const starts = new Uint32Array(drawn.reduce((sum, member) => sum + member.starts.length, 0));
  for (let index = 0, at = 0; index < drawn.length; at += ks[index++]) {
    ks[index] = drawn[index].starts.length;
    starts.set(drawn[index].starts, at);
  }
  const isResampled = drawn[0].rows || drawn[0].columns;
  return { ks, starts, subsets: isResampled ? drawn.map(({ rows, columns }) => ({ rows, columns })) : null };
}

/** A plan's members as tasks. `take` is given each task's labels, and the number of its first member. */
export function memberBatch(
  plan: MemberPlan,
  take: (solved: Solved, first: number) => void,
): Batch<typeof members> {
  const { data, rows, columns } = plan.data;
  const count = plan.ks.length;
  const perTask = Math.min(64, Math.max(Math.ceil(WORK_PER_TASK / data.length), rows < 5000 ? 8 : 1));
  return {
    count: Math.ceil(count / perTask),
    shared: {
      matrix: { data, rows, columns },
      kMax: plan.ks.reduce((a, b) => Math.max(a, b), 0),
      resampled: plan.resampled,
    },
    input(task: number): PackedMembers {
      const length = Math.min(perTask, count - task * perTask);
      return pack(Array.from({ length }, (_, at) => plan.member(task * perTask + at)));
    },
    output: (solved, task) => take(solved, task * perTask),
  };
}
