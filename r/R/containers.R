# Bioconductor's containers. Their samples, which are their columns, are the items.

is_container <- function(x) inherits(x, c("SummarizedExperiment", "ExpressionSet"))

parts_of <- function(x) {
  if (inherits(x, "ExpressionSet")) {
    assays <- union("exprs", Biobase::assayDataElementNames(x))
    assay <- function(name) Biobase::assayDataElement(x, if (is.null(name)) "exprs" else name)
    return(list(assays = assays, assay = assay, samples = Biobase::pData(x), genes = Biobase::fData(x)))
  }
  list(
    assays = SummarizedExperiment::assayNames(x),
    assay = function(name) {
      if (length(SummarizedExperiment::assays(x)) == 0) return(NULL)
      SummarizedExperiment::assay(x, if (is.null(name)) 1 else name, withDimnames = FALSE)
    },
    dimreds = if (inherits(x, "SingleCellExperiment")) SingleCellExperiment::reducedDimNames(x),
    samples = SummarizedExperiment::colData(x),
    genes = SummarizedExperiment::rowData(x)
  )
}

# A DataFrame may hold what a data frame cannot, such as an Rle.
plain_columns <- function(frame) {
  plain <- function(name) if (isS4(frame[[name]])) as.data.frame(frame[name], optional = TRUE) else frame[[name]]
  sapply(names(frame), plain, simplify = FALSE)
}

# A matrix that is stored gene by gene within each sample is already row by row for the engine.
to_gene_matrix <- function(values, names, genes) {
  if (inherits(values, "DelayedMatrix") && DelayedArray::is_sparse(values)) values <- methods::as(values, "dgCMatrix")
  fields <- genes[intersect(c("highly_variable", "feature_types", "feature_name"), names(genes))]
  shared <- list(
    width = nrow(values), features = if (!is.null(names)) to_texts(names), fields = lapply(as.list(fields), to_texts)
  )
  if (inherits(values, "sparseMatrix")) {
    values <- to_compressed(values)
    return(c(shared, list(values = binary(values@x), starts = binary(values@p), columnOf = binary(values@i))))
  }
  values <- as.matrix(values)
  if (!is.numeric(values) && !is.logical(values)) fail("The assay must hold numbers. Choose another with `assay`.")
  c(shared, list(byRow = TRUE, values = binary(as.double(values))))
}

container_table <- function(x, assay = NULL, dimred = NULL) {
  parts <- parts_of(x)
  check_choice(assay, parts$assays, "assay")
  check_choice(dimred, parts$dimreds, "dimred")
  values <- parts$assay(assay)
  if (is.null(values) && is.null(dimred)) fail("The container has no assay.")
  rows <- unname(ncol(x))
  genes <- if (!is.null(values)) list(rows = rows, matrix = to_gene_matrix(values, rownames(x), parts$genes))
  table <- list(
    rows = rows, names = if (!is.null(colnames(x))) to_texts(colnames(x)), layer = c(dimred, assay)[1],
    annotations = list(list(rows = rows, columns = to_columns(plain_columns(parts$samples)), inOrder = TRUE))
  )
  if (is.null(dimred)) return(c(table, genes["matrix"]))
  embedding <- as.matrix(SingleCellExperiment::reducedDim(x, dimred, withDimnames = FALSE))
  matrix <- to_gene_matrix(t(embedding), paste(dimred, seq_len(ncol(embedding)), sep = "."), data.frame())
  c(table, list(matrix = matrix, isEmbedding = TRUE, genes = genes))
}

# The `assay` or `dimred` of `x` that a model was fitted on. The engine says what is wrong with a bad model.
fitted_on <- function(model, x) {
  layer <- tryCatch(jsonlite::parse_json(model)$recipe$settings$layer, error = function(...) NULL)
  if (isTRUE(layer %in% parts_of(x)$dimreds)) list(dimred = layer) else list(assay = layer)
}
