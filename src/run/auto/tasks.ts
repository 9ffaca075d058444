import { leidenMember } from "../../clusterers/leiden.ts";
import { atomBand } from "../../consensus/atoms.ts";
import { graphTasks } from "../../graph/atoms.ts";
import { findLevels } from "../../selection/levels.ts";

/** The default method's own long steps. */
export const tasks = { ...graphTasks, atomBand, findLevels, leidenMember };
