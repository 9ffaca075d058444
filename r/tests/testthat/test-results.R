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

test_that("predict matches columns by name", {
  expect_identical(predict(fit, blobs[120:1, 4:1]), rev(fit$cluster))
  expect_identical(predict(fit, blobs[50, , drop = FALSE], type = "all")$cluster, 2L)
})

test_that("print, summary and plot show the answer", {
  expect_output(print(fit), "k = 3")
  expect_identical(summary(fit, markers = 1)$markers$feature, c("w", "x", "y"))
  expect_output(print(summary(fit)), "site")
  path <- tempfile()
  pdf(path, compress = FALSE, useKerning = FALSE)
  plot(fit)
  plot(fit, "consensus", k = 4)
  dev.off()
  for (text in c("(Score)", "(Consensus at k = 4)")) expect_length(grepRaw(text, readBin(path, "raw", 1e7), fixed = TRUE), 1)
})

test_that("the examples of the manual run", {
  pages <- list.files(Sys.getenv("STABLEK_EXAMPLES"), "[.]example$", full.names = TRUE)
  expect_gt(length(pages), 2)
  for (page in pages) {
    done <- processx::run("Rscript", page, wd = dirname(page), error_on_status = FALSE)
    expect_identical(done$status, 0L, info = done$stderr)
  }
})
