// The suites, in the order that they run. Each takes the `bench` and the earlier suites' results by name, and gives
// `blocks` of Markdown and its `headlines`.
import { atlas, correction, growth } from "./atlas-suites.mjs";
import { cohorts, more, published, real, tables } from "./file-suites.mjs";
import { batches, categorical, generated, many, mixed, structureless } from "./generated-suites.mjs";

/** A suite `needs` that flag. One that `isTimed` says nothing of the rules. */
export const SUITES = {
  real: { needs: "data", run: real },
  more: { needs: "data", run: more },
  cohorts: { needs: "data", run: cohorts },
  published: { needs: "data", run: published },
  generated: { run: generated },
  many: { run: many },
  structureless: { run: structureless },
  categorical: { run: categorical },
  mixed: { run: mixed },
  batches: { run: batches },
  atlas: { run: atlas },
  growth: { run: growth, isTimed: true },
  correction: { run: correction, isTimed: true },
  tables: { needs: "tables", run: tables },
};
