import type { Kernels } from "../../backend/cpu/kernels.ts";
import type { PlanSettings } from "../../members/plan.ts";
import type { Triangle } from "./triangle.ts";

/** The labels that a member gives one subsample, in at most `k` clusters. `member` is its number. */
export type Solver = (k: number, member: number) => Uint8Array;

/** Does the work that a subsample's members share. What it reserves in `kernels` lasts as long as the solver. */
export type MakeSolver = (distances: Triangle, kernels: Kernels, settings: PlanSettings) => Solver;
