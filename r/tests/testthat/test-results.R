wine_path <- file.path(checkout, "data/wine.csv")
wine <- read.csv(wine_path)

test_that("a data frame and a matrix give what the command gives", {
  expected <- command(wine_path, "--truth", "class", "--seed", "7")
  expect_same(stablek(wine, truth = "class", seed = 7), expected)
  fit <- stablek(as.matrix(wine[names(wine) != "class"]), truth = wine$class, seed = 7)
  expect_same(fit, expected)
  expect_equal(fit$accuracy, expected$accuracy)
  expect_warning(fit <- stablek(wine, truth = "class", method = "paper"), 'scale = "standard"', class = "stablek_warning")
  expect_same(fit, command(wine_path, "--truth", "class", "--method", "paper"))
})

test_that("a dist and a sparse matrix are clustered", {
  expect_identical(stablek(dist(blobs))$cluster, setNames(groups, rownames(blobs)))
  counts <- matrix(rpois(9600, matrix(rgamma(240, 0.2, 0.5), 3)[groups, ]), 120)
  expect_identical(stablek(Matrix::Matrix(counts, sparse = TRUE))$cluster, groups)
})

test_that("every sparse class crosses as its entries", {
  entries <- Matrix::rsparsematrix(50, 50, 0.1)
  path <- tempfile()
  Matrix::writeMM(entries, path)
  kinds <- list(
    Matrix::readMM(path), as(entries, "RsparseMatrix"), entries > 0, as(entries, "nMatrix"),
    Matrix::forceSymmetric(entries), Matrix::triu(entries), Matrix::Diagonal(50)
  )
  for (x in kinds) {
    sent <- lapply(stablek:::to_table(x)$matrix[c("values", "rowOf", "columnOf")], `[[`, 1)
    expect_lt(length(sent$values), 500)
    expect_equal(replace(matrix(0, 50, 50), cbind(sent$rowOf, sent$columnOf) + 1, sent$values), as.matrix(x) + 0)
  }
})

test_that("a matrix of genes by samples draws a hint at t()", {
  set.seed(3)
  genes <- matrix(rnorm(150000), 1500)
  expect_warning(stablek(genes), "`t(x)`", fixed = TRUE, class = "stablek_warning")
  expect_no_warning(stablek(t(genes)))
})

test_that("no digit is lost on the way", {
  expect_identical(unname(stablek(1 + 1e-13 * blobs, prepare = "none")$cluster), groups)
})

test_that("a row that is left out keeps its place", {
  blobs[97, 2] <- NA
  fit <- stablek(blobs, missing = "drop")
  expect_identical(unname(fit$cluster), replace(groups, 97, NA))
  expect_identical(which(is.na(fit$confidence)), c("é97" = 97L))
})

fit <- stablek(data.frame(blobs, site = factor(c("north", "south", "東")[groups])), k_max = 6)

test_that("every k has its labels and its consensus matrix", {
  expect_identical(colnames(fit$cluster_by_k), as.character(2:6))
  expect_identical(fit$cluster_by_k[, "3"], fit$cluster)
  together <- outer(groups, groups, "==")
  at <- lapply(c(2, 3, 6), function(k) consensus_matrix(fit, k))
  expect_identical(dimnames(at[[2]]), list(rownames(blobs), rownames(blobs)))
  expect_gt(mean(at[[1]][!together]), mean(at[[2]][!together]))
  expect_gt(mean(at[[2]][together]), mean(at[[3]][together]))
  expect_error(consensus_matrix(fit, 7), "`k`")
})

test_that("a consensus matrix is the run's own, and needs no second run", {
  for (options in list(list(), list(method = "paper", resample = 0.8, ensembles = 4), list(sample = 60))) {
    for (k in list(NULL, 3)) {
      asked <- c(list(blobs, k_max = 5, save_consensus = if (is.null(k)) TRUE else k), options)
      saved <- suppressWarnings(do.call(stablek, asked))
      without_rows <- replace(saved, "request", list(NULL))
      expect_identical(consensus_matrix(without_rows, k), saved$consensus)
    }
  }
  without_members <- replace(fit, "members", list(NULL))
  expect_identical(consensus_matrix(without_members, 3), consensus_matrix(fit, 3))
})

test_that("levels have a column each, and one above k_max still has its figures", {
  rows <- unname(rbind(blobs, sweep(blobs[-1, ], 2, c(0, 0, 0, 80), "+")))
  nested <- suppressWarnings(stablek(rows, prepare = "none", k = 6))
  expect_identical(colnames(nested$levels), c("level_1", "level_2"))
  expect_identical(nested$levels[, 1], rep(1:2, c(120, 119)))
  expect_identical(nested$levels[, 2], nested$cluster)
  expect_output(print(nested), "Levels: k = 2, 6")
  expect_null(stablek(blobs, method = "paper")$levels)
  nested$options$kMax <- 4
  nested$cluster_by_k <- nested$cluster_by_k[, 1:3]
  expect_identical(consensus_matrix(nested), consensus_matrix(nested, NULL))
  pdf(NULL)
  expect_identical(plot(nested, "consensus"), nested)
  dev.off()
})

test_that("of many clusters, the largest are printed", {
  many <- suppressWarnings(stablek(blobs, k = 40, k_max = 40, ensembles = 2))
  expect_output(print(many), paste("and", many$k - 20, "more"))
  expect_false(any(grepl("^ +21 ", capture.output(print(summary(many))))))
})

test_that("predict matches columns by name", {
  expect_identical(predict(fit, blobs[120:1, 4:1]), rev(fit$cluster))
  expect_identical(predict(fit, blobs[50, , drop = FALSE], type = "all")$cluster, 2L)
})

test_that("print and summary show the answer", {
  expect_output(print(fit), "k = 3")
  expect_identical(summary(fit, markers = 1)$markers$feature, c("w", "x", "y"))
  expect_output(print(summary(fit)), "site")
  expect_output(print(fit), "\n2: High x \\(")
  expect_match(fit$methods, "^120 rows were clustered on 4 features .*Kuncheva and Vetrov")
})

test_that("the examples of the manual run", {
  pages <- list.files(Sys.getenv("STABLEK_EXAMPLES"), "[.]example$", full.names = TRUE)
  expect_gt(length(pages), 2)
  for (page in pages[basename(pages) != "docs-examples-md.example"]) {
    done <- processx::run("Rscript", page, wd = dirname(page), error_on_status = FALSE)
    expect_identical(done$status, 0L, info = done$stderr)
  }
})

test_that("the worked example finds its subtypes, in both cohorts", {
  before <- setwd(Sys.getenv("STABLEK_EXAMPLES"))
  on.exit(setwd(before))
  made <- new.env()
  capture.output(source("docs-examples-md.example", made))
  found <- c(made$fit$cluster, made$subtype)
  crossed <- table(found, read.csv("truth.csv", row.names = 1)[names(found), "group"])
  expect_identical(c(dim(crossed), sum(crossed > 0), sum(crossed)), c(3L, 3L, 3L, 270L))
  expect_lt(made$validated$pvalue, 0.001)
  expect_true(all(file.size(c("subtypes.pdf", "subtypes.html")) > 20000))
})

test_that("named labels and annotations are joined by name, with a warning for the rest", {
  truth <- sample(setNames(groups, replace(rownames(blobs), 7, "other")))
  joined <- function(...) {
    expect_warning(expect_warning(fit <- stablek(...), "for 1 row: \"é7\""), "lacks 1 name .*other")
    fit
  }
  expect_equal(joined(blobs, truth = truth)$accuracy, 1)
  expect_equal(joined(blobs, truth = data.frame(truth))$accuracy, 1)
  expect_equal(joined(data.frame(sample = rownames(blobs), blobs, row.names = NULL), truth = truth)$accuracy, 1)
  for (notes in list(data.frame(kind = truth), data.frame(sample = names(truth), kind = unname(truth)))) {
    expect_equal(joined(blobs, annotations = notes)$associations$effect[1], 1)
  }
  expect_error(stablek(blobs, truth = setNames(groups, 1:120)), "No row name", class = "stablek_input_error")
  expect_equal(stablek(unname(blobs), truth = setNames(groups, rownames(blobs)))$accuracy, 1)
})

test_that("a Surv column gets the log-rank test of survdiff, at every k, and is no feature", {
  os <- survival::Surv(rexp(120), rbinom(120, 1, 0.6))
  for (fit in list(stablek(data.frame(blobs, os)), stablek(blobs, annotations = data.frame(os), survival = "os"))) {
    expect_identical(unname(fit$cluster), groups)
    expect_identical(unique(fit$associations$annotation), "os.time, os.event")
    expected <- sapply(fit$associations$k, function(k) survival::survdiff(os ~ fit$cluster_by_k[, as.character(k)])$pvalue)
    expect_lt(max(abs(fit$associations$p / expected - 1)), 1e-9)
  }
  expect_error(stablek(data.frame(blobs, os = survival::Surv(0:119, 1:120, groups == 1))), "Surv\\(time, event\\)")
})

test_that("a column that has columns becomes one for each, and is never flattened into rows", {
  notes <- data.frame(pair = I(blobs[, 1:2]), row.names = rownames(blobs))
  notes$inner <- data.frame(kind = letters[groups], seen = groups > 1)
  notes$listed <- as.list(groups)
  notes$when <- as.POSIXlt(as.Date("2020-01-01") + groups)
  found <- stablek(blobs, annotations = notes)$associations
  expect_identical(found$annotation[found$k == 3], c("pair.w", "pair.x", "inner.kind", "inner.seen", "listed", "when"))
  expect_true(all(found$effect[found$k == 3] > 0.6))
  expect_identical(stablek(data.frame(all = I(blobs)))$cluster, setNames(groups, rownames(blobs)))
  expect_error(stablek(array(blobs, c(120, 2, 2))), "more than two dimensions")
})

test_that("a list of tables is joined by row name", {
  set.seed(1)
  truth <- rep(0:3, 50)
  named <- function(values) matrix(values, 200, dimnames = list(paste0("s", 1:200), NULL))
  layers <- list(a = named(rnorm(800) + 6 * (truth %% 2)), b = named(1000 * (rnorm(4000) + 3 * (truth %/% 2)))[200:1, ])
  fit <- stablek(layers, truth = truth, ensembles = 8)
  expect_equal(c(fit$k, fit$accuracy), c(4, 1))
  expect_identical(predict(fit, layers), fit$cluster)
})

test_that("an ordered factor keeps its order, and weights and batches are taken", {
  set.seed(2)
  truth <- rep(1:3, 100)
  frame <- data.frame(matrix(rnorm(900), 300) + 9 * diag(3)[truth, ] + rep(c(0, 30), each = 150))
  tiers <- c("tin", "gold", "diamond")
  frame$tier <- ordered(tiers[ifelse(runif(300) < 0.7, truth, sample(3, 300, TRUE))], tiers)
  frame$plate <- rep(c("p", "q"), each = 150)
  fit <- stablek(frame, batch = "plate", weights = c(X1 = 1.5), ensembles = 8)
  expect_equal(c(fit$k, fit$options$weights$X1), c(3, 1.5))
  expect_match(fit$model, '"levels":["tin","gold","diamond"],"steps":[1,2,3]', fixed = TRUE)
  expect_true(all(c("ordered", "batch") %in% fit$preparation$step))
})
