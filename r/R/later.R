# What the engine gives of a fit later, from what the fit has kept.

check_fit <- function(fit) if (!inherits(fit, "stablek")) fail("`fit` must be the result of stablek().")

check_kept <- function(fit) {
  if (is.null(fit[["kept"]])) fail("This fit is from a version that kept too little for that. Make it again with stablek().")
}

count_consensus <- function(fit, k) {
  if (!is.null(k) && is.null(labels_at(fit, k))) {
    fail(paste0("`k` must be one number from 2 to ", fit$options$kMax, ", a level's k, or NULL for all members."))
  }
  wanted <- list(save_consensus = if (is.null(k) || k > fit$options$kMax) TRUE else k)
  if (is.null(fit[["members"]])) {
    options <- utils::modifyList(as.list(fit$request$options), c(wanted, list(bootstrap = NULL, validate = NULL)))
    return(call_engine("cluster", table = table_of(fit$request), options = options, warn = FALSE)$consensus)
  }
  members <- rapply(fit$members, function(values) if (length(values) == 1) values else binary(values), how = "replace")
  call_engine("consensus", kept = list(members = members), options = wanted)$consensus
}

consensus_matrix <- function(fit, k = fit$k) {
  check_fit(fit)
  to_consensus(count_consensus(fit, k), names(fit$cluster))
}

# The engine prepares the rows again, and does not cluster them again.
call_on_rows <- function(call, fit, ...) {
  check_kept(fit)
  options <- if (length(fit$request$options) > 0) fit$request$options
  call_engine(call, table = table_of(fit$request), options = options, kept = list(report = binary(fit$kept)), ...)
}

# The annotations of some rows, or their values of so many `markers` of each cluster.
columns_of <- function(fit, rows, markers = NULL) {
  call_on_rows("columns", fit, wanted = list(rows = binary(rows - 1L), markers = markers))$columns
}

report <- function(fit, path = tempfile("stablek", fileext = ".html")) {
  check_fit(fit)
  if (!is.character(path) || length(path) != 1 || !dir.exists(dirname(path)) || dir.exists(path)) {
    fail("`path` must name a file, in a folder that is there.")
  }
  opens <- missing(path) && interactive()
  writeLines(call_on_rows("reportOnRun", fit)$html, path, sep = "", useBytes = TRUE)
  if (opens) utils::browseURL(path)
  invisible(path)
}
