// The whole model of a run: its classifier, with the bounds and the levels that are measured beside it.
import { type Labels, sizesOf } from "../core/partition.ts";
import type { Table } from "../prepare/table.ts";
import { measureBounds } from "./bounds.ts";
import type { FittedClassifier } from "./fit.ts";
import { fitLevels } from "./levels.ts";
import { type Model, type Numbering, toModel } from "./model.ts";

/** The labels of a table's rows, in the answer and at each level. */
export interface Labelling {
  labels: Labels;
  levels: Labels[];
  outliers: number[];
}

/** Without a `numbering`, cluster c has the number c. */
export function makeModel(
  fitted: FittedClassifier,
  table: Table,
  labelling: Labelling,
  numbering?: Numbering,
): Model {
  const { classifier } = fitted;
  const { labels, levels, outliers } = labelling;
  const { sizes = sizesOf(labels), numbers = [...sizes.keys()] } = numbering ?? {};
  return toModel(fitted, table.recipe, {
    bounds: measureBounds(classifier, table, labels, outliers),
    ...(levels.length > 0 && { levels: fitLevels(classifier, table, labelling) }),
    numbering: { numbers, sizes },
  });
}
