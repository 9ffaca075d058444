// The library. `browser.ts` exports the same names to browsers.
/// <reference path="./embedded.d.ts" />

export { type Benchmark, benchmark } from "./backend/benchmark.ts";
export type { ErrorCode, WarningCode } from "./core/codes.ts";
export { InputError, type Message } from "./core/messages.ts";
export type { Label } from "./core/partition.ts";
export type { Progress } from "./core/progress.ts";
export type { TableSource } from "./core/source.ts";
export type { ValidateOptions, ValidateResult } from "./easiness/result.ts";
export { validate } from "./easiness/validate.ts";
export type { Association } from "./explain/associations.ts";
export type { Marker } from "./explain/markers.ts";
export { type GeneratedSet, type GenerateOptions, generate } from "./generate/generate.ts";
export type { SetName } from "./generate/names.ts";
export { adjustedRand } from "./indices/adjusted-rand.ts";
export type { Pending } from "./jobs/execution.ts";
export type { Level } from "./model/levels.ts";
export type { Model } from "./model/model.ts";
export { type PredictOptions, type PredictResult, predict } from "./model/predict.ts";
export { readTable } from "./prepare/read-table.ts";
export type { ReadTable as Table, Rows } from "./prepare/table.ts";
export { type ColumnList, listColumns } from "./read/list-columns.ts";
export type { TableOptions } from "./read/options.ts";
export { type ReportOptions, report } from "./report/report.ts";
export type { Change } from "./run/changes.ts";
export type { ClusterOptions } from "./run/options.ts";
export { cluster } from "./run/pipeline.ts";
export {
  type ConsensusMatrix,
  type ConsensusOptions,
  consensusMatrix,
  type PooledTree,
  pooledTree,
} from "./run/pooled.ts";
export type { Clustering, ClusterProfile, ClusterResult, LevelDetails } from "./run/result.ts";
export type { StudyComparison, StudyResult, SweepResult } from "./study/result.ts";
export type { LabelledSet } from "./study/sets.ts";
export { type StudyLists, type StudyOptions, study } from "./study/study.ts";
export { type SweepOptions, sweep } from "./study/sweep.ts";
