# Matrices, data frames and distances, as the engine takes them.

to_texts <- function(values) I(enc2utf8(as.character(values)))

to_cell <- function(value) if (length(value) == 0) NA else if (length(value) == 1) value else I(value)

to_column <- function(name, values) {
  if (inherits(values, "difftime")) values <- as.numeric(values, units = "secs")
  is_number <- is.numeric(values) && !inherits(values, "integer64")
  is_list <- is.list(values) && !inherits(values, "POSIXlt")
  sent <- if (is_number) binary(as.double(values)) else if (is_list) lapply(unname(values), to_cell) else to_texts(values)
  list(name = enc2utf8(name), values = sent, levels = is.factor(values),
       order = if (is.ordered(values)) to_texts(levels(values)))
}

# A column that has columns, as a matrix or a Surv does, becomes one for each.
split_column <- function(name, values) {
  if (length(dim(values)) < 2) return(list(to_column(name, values)))
  if (length(dim(values)) > 2) fail(paste0("The column `", name, "` has more than two dimensions. Make it a matrix."))
  parts <- if (is.null(colnames(values))) seq_len(ncol(values)) else colnames(values)
  if (inherits(values, "Surv")) {
    if (!identical(attr(values, "type"), "right")) {
      fail(paste0("The column `", name, "` is not Surv(time, event), the one kind that is tested. Leave it out."))
    }
    # The engine knows the pair by these names.
    parts <- c("time", "event")
  }
  columns <- if (is.data.frame(values)) as.list(values) else lapply(seq_along(parts), function(at) unclass(values)[, at])
  to_columns(stats::setNames(columns, if (length(parts) == 1) name else paste(name, parts, sep = ".")))
}

to_columns <- function(frame) as.list(do.call(c, unname(Map(split_column, names(frame), frame))))

# Any sparse matrix as a dgCMatrix.
to_compressed <- function(x) Reduce(methods::as, c("CsparseMatrix", "generalMatrix", "dMatrix"), x)

to_matrix <- function(x) {
  shared <- list(width = ncol(x), features = if (!is.null(colnames(x))) to_texts(colnames(x)))
  if (!inherits(x, "sparseMatrix")) return(c(shared, list(values = binary(as.double(x)))))
  x <- to_compressed(x)
  columns <- rep(seq_len(ncol(x)) - 1L, diff(x@p))
  c(shared, list(values = binary(x@x), rowOf = binary(x@i), columnOf = binary(columns)))
}

# Row names that are only numbers by default name nothing.
row_names <- function(x) if (!is.data.frame(x) || .row_names_info(x) > 0) rownames(x)

plain_table <- function(x, argument) {
  if (length(dim(x)) > 2) fail(paste0("`", argument, "` has more than two dimensions. Make it a matrix."))
  if (inherits(x, c("dist", "denseMatrix")) || is.numeric(x)) x <- as.matrix(x)
  if (is.matrix(x) && is.character(x)) x <- as.data.frame(x)
  is_matrix <- inherits(x, "sparseMatrix") || (is.matrix(x) && (is.numeric(x) || is.logical(x)))
  if (!is_matrix && !is.data.frame(x)) {
    kinds <- "a matrix, a data frame, a dist, a SummarizedExperiment, an ExpressionSet or a list of tables"
    fail(paste0("`", argument, "` must be ", kinds, ", not ", class(x)[1], "."))
  }
  names <- row_names(x)
  table <- list(rows = nrow(x), names = if (!is.null(names)) to_texts(names))
  c(table, if (is_matrix) list(matrix = to_matrix(x)) else list(columns = to_columns(x)))
}

to_table <- function(x, annotations = NULL, assay = NULL, dimred = NULL, argument = "x") {
  if (!is_container(x) && length(c(assay, dimred)) > 0) {
    fail("`assay` and `dimred` are for one SummarizedExperiment, SingleCellExperiment or ExpressionSet.")
  }
  if (is.list(x) && !is.data.frame(x) && length(x) > 0 && all(lengths(lapply(x, dim)) == 2)) {
    joined <- lapply(unname(x[-1]), to_table, argument = argument)
    return(c(to_table(x[[1]], annotations, argument = argument), list(joined = joined)))
  }
  table <- if (is_container(x)) container_table(x, assay, dimred) else plain_table(x, argument)
  if (!is.null(annotations)) table$annotations <- c(table$annotations, list(to_beside(as.data.frame(annotations))))
  table
}

# Columns that the engine joins to the data: by name where both have names, and otherwise in order.
to_beside <- function(frame, names = row_names(frame)) {
  list(rows = nrow(frame), columns = to_columns(frame), names = if (!is.null(names)) to_texts(names))
}

to_labels <- function(labels) {
  if (length(dim(labels)) > 1) {
    if (!identical(dim(labels)[-1], 1L)) fail("`truth` must be one column of labels.")
    labels <- stats::setNames(if (is.data.frame(labels)) labels[[1]] else c(labels), row_names(labels))
  }
  if (is.null(names(labels))) return(to_texts(labels))
  to_beside(data.frame(truth = as.character(labels)), names(labels))
}

to_options <- function(options) {
  if (length(options) == 0) return(NULL)
  if (is.null(names(options)) || !all(nzchar(names(options)))) fail("Options go by name, such as `k = 3`.")
  if (NROW(options[["truth"]]) > 1) options$truth <- to_labels(options$truth)
  if (inherits(options[["survival"]], "Surv")) fail("`survival` names columns. Give a Surv as a column of `annotations`.")
  if (!is.null(options[["match"]])) options$match <- model_text(options$match, "match")
  if (is.character(options[["out"]])) options$out <- path.expand(options$out)
  if (is.numeric(options[["weights"]])) options$weights <- as.list(options$weights)
  # JSON has no such values, and the engine's error names the option.
  is_beyond_json <- function(value) length(value) == 1 && (is.na(value) || identical(value, Inf))
  lapply(options, function(value) if (is_beyond_json(value)) format(value) else value)
}
