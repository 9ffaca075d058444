import { leidenMember } from "../../clusterers/leiden.ts";
import { atomBand } from "../../consensus/atoms.ts";
import { compareFeature } from "../../explain/compare.ts";
import { graphTasks } from "../../graph/atoms.ts";
import { findLevels } from "../../selection/levels.ts";

/** The default method's own long steps. */
export const tasks = { ...graphTasks, atomBand, compareFeature, findLevels, leidenMember };
