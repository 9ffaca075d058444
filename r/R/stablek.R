# The calls. The engine counts clusters and rows from 0, and R from 1.

from_one <- function(labels) replace(labels + 1L, labels < 0, NA)

per_row <- function(reply, names) {
  list(
    cluster = stats::setNames(from_one(reply$labels), names),
    confidence = stats::setNames(replace(reply$confidence, is.nan(reply$confidence), NA), names),
    outliers = reply$outliers + 1L
  )
}

to_frame <- function(columns) {
  frame <- data.frame(lapply(columns, function(values) if (is.list(values)) logical() else values), check.names = FALSE)
  if (!is.null(frame[["cluster"]])) frame$cluster <- frame$cluster + 1L
  if (!is.null(frame[["change"]])) frame$with <- lapply(strsplit(frame$with, "; "), function(own) as.integer(own) + 1L)
  frame
}

by_k <- function(values, names, rows) {
  if (!is.null(values)) matrix(values, rows, dimnames = list(names, seq_len(length(values) / rows) + 1))
}

by_level <- function(labels, names, rows) {
  if (length(labels) == 0) return(NULL)
  matrix(from_one(labels), rows, dimnames = list(names, paste0("level_", seq_len(length(labels) / rows))))
}

level_ks <- function(fit) if (!is.null(fit$levels)) apply(fit$levels, 2, function(own) length(unique(own[!is.na(own)])))

# The labels at k: the answer's, a level's or a cut's. NULL if there are none.
labels_at <- function(fit, k) {
  if (!is.numeric(k) || length(k) != 1 || is.na(k) || k < 2) return(NULL)
  if (k %in% colnames(fit$cluster_by_k)) return(fit$cluster_by_k[, as.character(k)])
  if (k == fit$k) return(fit$cluster)
  if (k %in% level_ks(fit)) fit$levels[, match(k, level_ks(fit))]
}

to_consensus <- function(consensus, names) {
  if (is.null(consensus)) return(NULL)
  rows <- consensus$rows + 1L
  labels <- if (is.null(names)) rows else names[rows]
  matrix(consensus$values, length(rows), dimnames = list(labels, labels))
}

table_of <- function(request) to_table(request$x, request$annotations, request$assay, request$dimred)

stablek <- function(x, ..., annotations = NULL, assay = NULL, dimred = NULL) {
  options <- list(...)
  if (inherits(x, "dist") && is.null(options[["distance"]])) options$distance <- "precomputed"
  options <- to_options(options)
  request <- list(x = x, annotations = annotations, assay = assay, dimred = dimred)
  table <- table_of(request)
  reply <- call_engine("cluster", table = table, options = options, keeps = c("report", "members", "curves"))
  # Later calls write no files.
  request$options <- options[setdiff(names(options), c("out", "overwrite"))]
  names <- unclass(table$names)
  summary <- reply$summary
  fit <- c(
    list(k = summary$k, verdict = summary$verdict, methods = summary$methods),
    per_row(reply, names),
    list(
      levels = by_level(reply$levels, names, table$rows),
      cluster_by_k = by_k(from_one(reply$labelsByK), names, table$rows),
      confidence_by_k = by_k(reply$confidenceByK, names, table$rows),
      consensus = to_consensus(reply$consensus, names)
    ),
    lapply(c(reply$tables, reply$kept$curves), to_frame),
    sapply(c("scores", "accuracy", "options", "preparation"), function(field) summary[[field]], simplify = FALSE),
    list(notes = reply$notes, model = reply$model, members = reply$kept$members, kept = reply$kept$report, request = request)
  )
  structure(fit, class = "stablek")
}
