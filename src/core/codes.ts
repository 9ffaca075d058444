// What programs tell messages apart by. `docs/messages.md` says what each means.

export type ErrorCode =
  | "unknown-option"
  | "bad-option"
  | "conflicting-options"
  | "bad-argument"
  | "unreadable-file"
  | "ambiguous-file"
  | "unknown-column"
  | "bad-column"
  | "bad-cell"
  | "missing-cell"
  | "bad-annotations"
  | "nothing-to-cluster"
  | "past-limit"
  | "bad-model"
  | "bad-folder"
  | "slurm"
  | "gpu";

export type WarningCode =
  | "layout"
  | "left-out"
  | "doubtful-column"
  | "doubtful-cell"
  | "unmatched-annotations"
  | "uneven-features"
  | "k-max"
  | "doubtful-k"
  | "outliers"
  | "capped-members"
  | "sampled"
  | "gpu-failed"
  | "inexact-model"
  | "unlike-training"
  | "doubtful-easiness"
  | "doubtful-runs"
  | "uncoded";
