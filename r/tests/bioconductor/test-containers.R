set.seed(1)
types <- rep(1:3, c(50, 40, 30))
rates <- ifelse(outer((1:200 - 1) %/% 20 + 1, types, "=="), 9, 0.5) * rep(rlnorm(120, 0, 0.4), each = 200)
counts <- matrix(rpois(24000, rates), 200, dimnames = list(paste0("g", 1:200), paste0("s", 1:120)))
samples <- data.frame(kind = letters[types], row.names = colnames(counts))
expected <- stablek(t(counts), annotations = samples)
types_of_markers <- function(fit) (as.integer(substring(summary(fit)$markers$feature, 2)) - 1) %/% 20 + 1

test_that("a container's samples are the items, and their data are annotations", {
  expect_identical(unname(expected$cluster), types)
  for (x in list(
    SummarizedExperiment::SummarizedExperiment(list(counts = counts), colData = samples),
    SummarizedExperiment::SummarizedExperiment(DelayedArray::DelayedArray(counts), colData = samples),
    Biobase::ExpressionSet(counts, Biobase::AnnotatedDataFrame(samples))
  )) {
    fit <- stablek(x)
    for (part in c("cluster", "confidence", "markers", "associations")) expect_identical(fit[[part]], expected[[part]])
    expect_identical(predict(fit, x[200:1, 120:1]), rev(fit$cluster))
    expect_gt(file.size(report(fit, tempfile())), 1e5)
  }
})

test_that("an assay or a reduced dimension is chosen, and new cells are labelled by the same", {
  sparse <- Matrix::Matrix(counts, sparse = TRUE)
  x <- SingleCellExperiment::SingleCellExperiment(
    list(noise = sparse[sample(200), ], counts = sparse, delayed = DelayedArray::DelayedArray(sparse)) |>
      lapply(`dimnames<-`, dimnames(counts)),
    reducedDims = list(PCA = matrix(rnorm(360), 120) + 9 * diag(3)[types, ])
  )
  expect_identical(stablek(x, assay = "counts")$confidence, stablek(Matrix::t(sparse))$confidence)
  for (fit in list(stablek(x, assay = "delayed"), stablek(x, dimred = "PCA", assay = "counts"))) {
    expect_identical(fit$cluster, expected$cluster)
    expect_equal(types_of_markers(fit), rep(1:3, each = 3))
    expect_identical(predict(fit, x), fit$cluster)
    pdf(NULL)
    expect_no_error(plot(fit, "markers"))
    dev.off()
  }
  expect_error(stablek(x, assay = "logcounts"), "noise, counts, delayed", class = "stablek_input_error")
  expect_error(stablek(counts, assay = "counts"), "SummarizedExperiment", class = "stablek_input_error")
})

test_that("sample data of any class serve as truth, survival and annotations", {
  x <- SummarizedExperiment::SummarizedExperiment(counts, colData = samples)
  x$run <- S4Vectors::Rle(LETTERS[types])
  x$os <- survival::Surv(rexp(120), rep(1, 120))
  x$inner <- S4Vectors::DataFrame(dose = types + rnorm(120))
  SummarizedExperiment::rowData(x)$feature_name <- paste0("G", 1:200)
  fit <- stablek(x, truth = "kind", annotations = data.frame(age = rnorm(120)))
  expect_equal(fit$accuracy, 1)
  expect_setequal(fit$associations$annotation, c("kind", "run", "os.time, os.event", "inner", "age"))
  expect_match(fit$markers$feature, "^G")
})

test_that("containers are layers in a list", {
  layers <- lapply(list(1:100, 101:200), function(genes) SummarizedExperiment::SummarizedExperiment(counts[genes, ]))
  layers[[2]] <- layers[[2]][, 120:1]
  expect_identical(stablek(layers, k = 3)$cluster, expected$cluster)
})
