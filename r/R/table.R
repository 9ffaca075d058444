# Matrices, data frames and distances, as the engine takes them.

to_texts <- function(values) I(enc2utf8(as.character(values)))

to_column <- function(name, values) {
  if (inherits(values, "difftime")) values <- as.numeric(values, units = "secs")
  is_number <- is.numeric(values) && !inherits(values, "integer64")
  sent <- if (is_number) binary(as.double(values)) else if (is.list(values)) lapply(unname(values), I) else to_texts(values)
  list(name = enc2utf8(name), values = sent, levels = is.factor(values))
}

to_columns <- function(frame) {
  # A column that is a matrix, as scale() leaves it, becomes one for each of its own.
  if (any(vapply(frame, is.matrix, TRUE))) frame <- do.call(data.frame, c(frame, check.names = FALSE))
  unname(Map(to_column, names(frame), frame))
}

to_matrix <- function(x) {
  shared <- list(width = ncol(x), features = if (!is.null(colnames(x))) to_texts(colnames(x)))
  if (!inherits(x, "dgCMatrix")) return(c(shared, list(values = binary(as.double(x)))))
  columns <- rep(seq_len(ncol(x)) - 1L, diff(x@p))
  c(shared, list(values = binary(x@x), rowOf = binary(x@i), columnOf = binary(columns)))
}

# Row names that are only numbers by default name nothing.
row_names <- function(x) if (!is.data.frame(x) || .row_names_info(x) > 0) rownames(x)

to_table <- function(x, annotations = NULL, argument = "x") {
  if (inherits(x, "dist") || (inherits(x, "Matrix") && !inherits(x, "dgCMatrix")) || is.numeric(x)) x <- as.matrix(x)
  if (is.matrix(x) && is.character(x)) x <- as.data.frame(x)
  is_matrix <- inherits(x, "dgCMatrix") || (is.matrix(x) && (is.numeric(x) || is.logical(x)))
  if (!is_matrix && !is.data.frame(x)) {
    fail(paste0("`", argument, "` must be a matrix, a data frame or a dist, not ", class(x)[1], "."))
  }
  names <- row_names(x)
  table <- list(rows = nrow(x), names = if (!is.null(names)) to_texts(names))
  if (is_matrix) table$matrix <- to_matrix(x) else table$columns <- to_columns(x)
  if (!is.null(annotations)) table$annotations <- to_columns(align(as.data.frame(annotations), names, nrow(x)))
  table
}

# The annotations of the data's rows: by name where both have the same, and otherwise in order.
align <- function(annotations, names, rows) {
  if (!is.null(names) && all(names %in% row_names(annotations))) return(annotations[names, , drop = FALSE])
  if (nrow(annotations) == rows) return(annotations)
  fail(paste0("`annotations` has ", nrow(annotations), " rows, but `x` has ", rows, "."))
}

to_options <- function(options) {
  if (length(options) == 0) return(NULL)
  if (is.null(names(options)) || !all(nzchar(names(options)))) fail("Options go by name, such as `k = 3`.")
  if (length(options[["truth"]]) > 1) options$truth <- to_texts(options$truth)
  # JSON has no such values, and the engine's error names the option.
  is_beyond_json <- function(value) length(value) == 1 && (is.na(value) || identical(value, Inf))
  lapply(options, function(value) if (is_beyond_json(value)) format(value) else value)
}
