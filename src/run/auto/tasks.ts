import { spectralViews } from "../../graph/embedding.ts";
import { linkLandmarks } from "../../graph/neighbourhoods.ts";
import { cutAndScore } from "../../selection/cuts.ts";
import { testStructure } from "../../selection/one-population.ts";

/** The default method's own long steps. */
export const tasks = { cutAndScore, linkLandmarks, spectralViews, testStructure };
