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

stablek <- function(x, ..., annotations = NULL) {
  options <- list(...)
  if (inherits(x, "dist") && is.null(options[["distance"]])) options$distance <- "precomputed"
  request <- list(x = x, annotations = annotations, options = to_options(options))
  table <- to_table(x, annotations)
  reply <- call_engine("cluster", table = table, options = request$options, keeps = "members")
  names <- unclass(table$names)
  summary <- reply$summary
  fit <- c(
    list(k = summary$k, verdict = summary$verdict),
    per_row(reply, names),
    list(
      levels = by_level(reply$levels, names, table$rows),
      cluster_by_k = by_k(from_one(reply$labelsByK), names, table$rows),
      confidence_by_k = by_k(reply$confidenceByK, names, table$rows),
      consensus = to_consensus(reply$consensus, names)
    ),
    lapply(reply$tables, to_frame),
    sapply(c("scores", "accuracy", "options", "preparation"), function(field) summary[[field]], simplify = FALSE),
    list(notes = reply$notes, model = reply$model, members = reply$kept, request = request)
  )
  structure(fit, class = "stablek")
}

consensus_matrix <- function(fit, k = fit$k) {
  if (!inherits(fit, "stablek")) fail("`fit` must be the result of stablek().")
  if (!is.null(k) && is.null(labels_at(fit, k))) {
    fail(paste0("`k` must be one number from 2 to ", fit$options$kMax, ", a level's k, or NULL for all members."))
  }
  wanted <- list(save_consensus = if (is.null(k) || k > fit$options$kMax) TRUE else k)
  reply <- if (is.null(fit[["members"]])) {
    options <- utils::modifyList(as.list(fit$request$options), c(wanted, list(bootstrap = NULL, validate = NULL)))
    call_engine("cluster", table = to_table(fit$request$x, fit$request$annotations), options = options, warn = FALSE)
  } else {
    kept <- rapply(fit$members, function(values) if (length(values) == 1) values else binary(values), how = "replace")
    call_engine("consensus", kept = kept, options = wanted)
  }
  to_consensus(reply$consensus, names(fit$cluster))
}
