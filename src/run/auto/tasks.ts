import { leidenMember } from "../../clusterers/leiden.ts";
import { gatherAtoms } from "../../graph/atoms.ts";
import { findLevels } from "../../selection/levels.ts";

/** The default method's own long steps. */
export const tasks = { findLevels, gatherAtoms, leidenMember };
