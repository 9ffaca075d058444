set.seed(4)
clinical <- data.frame(
  stage = c("early", "mid", "late")[groups], age = 40 + 10 * groups + rnorm(120), seen = as.Date("2020-01-01") + 1:120,
  ward = rep(LETTERS[1:12], 10), months = rexp(120, groups / 50), died = rbinom(120, 1, 0.8)
)
fit <- stablek(blobs, annotations = clinical, survival = c("months", "died"), k_max = 6)

# The texts that a figure has.
texts_of <- function(...) {
  path <- tempfile()
  pdf(path, compress = FALSE, useKerning = FALSE)
  tryCatch(plot(...), finally = dev.off())
  lines <- grep(" Tj$", readLines(path, warn = FALSE), value = TRUE, useBytes = TRUE)
  gsub("\\", "", sub(".* Tm [(](.*)[)] Tj$", "\\1", lines), fixed = TRUE)
}

test_that("the consensus has a key, a cluster bar and named tracks", {
  expect_contains(texts_of(fit, "consensus"), c("Consensus at k = 3", "Consensus", "Cluster", 1:3, "stage", "late", "age"))
  chosen <- texts_of(fit, "consensus", k = 4, tracks = c("seen", "ward"), main = "Mine")
  expect_contains(chosen, c("Mine", "4", "seen", "2020-01-02", "ward", "others"))
  expect_false("stage" %in% c(chosen, texts_of(fit, "consensus", tracks = character())))
  expect_error(texts_of(fit, "consensus", tracks = "grade"), "stage, age", class = "stablek_input_error")
})

test_that("a track follows its rows, also past one that was left out", {
  dropped <- stablek(replace(blobs, 2, NA), annotations = clinical, missing = "drop")
  rows <- c(120L, 1L, 3L, 41L)
  expect_identical(stablek:::columns_of(dropped, rows)$stage, clinical$stage[rows])
  expect_equal(stablek:::columns_of(dropped, rows, 1)$w, unname(blobs[rows, "w"]), tolerance = 1e-6)
  expect_contains(texts_of(dropped, "markers"), c("w", "x", "y", "z-score", "stage"))
})

test_that("the score, the CDF, the delta area and the levels are drawn", {
  expect_contains(texts_of(fit), "Score")
  expect_contains(texts_of(fit, "cdf"), c("Share of pairs (CDF)", 2:6))
  expect_contains(texts_of(fit, "delta", ylab = "Delta area"), "Delta area")
  expect_contains(texts_of(fit, "levels"), c("k = 3", 1:3))
  area <- with(fit$cdf[fit$cdf$k == 2, ], mean(cdf[-1]))
  expect_equal(area, fit$stability$deltaArea[1], tolerance = 0.05)
})

test_that("the survival curves are those of survfit", {
  expect_contains(texts_of(fit, "survival"), c("months", "3 (n = 40)"))
  for (cluster in 1:3) {
    own <- fit$survival[fit$survival$cluster == cluster, ]
    expected <- survival::survfit(survival::Surv(months, died) ~ 1, clinical[fit$cluster == cluster, ])
    expect_equal(own$survival, summary(expected, times = own$time)$surv, tolerance = 1e-3)
  }
  expect_error(texts_of(stablek(blobs), "survival"), "survival = ", class = "stablek_input_error")
})

test_that("every figure of an unusual fit is drawn, or refused with a reason", {
  noise <- matrix(rnorm(600), 200)
  fits <- suppressWarnings(list(
    stablek(noise), stablek(dist(blobs)), stablek(blobs, method = "paper", sample = 60, ensembles = 4),
    stablek(blobs, k = 30, k_max = 30, ensembles = 4), stablek(blobs[41:120, ], match = fit)
  ))
  for (own in fits) {
    for (figure in c("score", "consensus", "cdf", "delta", "markers", "levels")) {
      expect_no_warning(shown <- tryCatch(texts_of(own, figure), stablek_input_error = conditionMessage))
      expect_gt(length(shown), 0)
    }
  }
})

test_that("the report and the files of `out` count clusters from 1", {
  folder <- tempfile()
  written <- stablek(blobs, annotations = clinical, out = folder)
  read <- function(name) read.csv(file.path(folder, name), fileEncoding = "UTF-8-BOM")
  expect_identical(read("labels.csv")$cluster, groups)
  expect_identical(read("clusters.csv")[c("cluster", "description")], written$clusters[c("cluster", "description")])
  expect_identical(unique(read("markers.csv")$cluster), 1:3)
  expect_identical(predict(read_model(file.path(folder, "model.json")), blobs), written$cluster)
  path <- tempfile()
  saveRDS(written, path)
  unlink(folder, recursive = TRUE)
  page <- paste(readLines(report(readRDS(path), tempfile()), warn = FALSE, encoding = "UTF-8"), collapse = "")
  expect_false(dir.exists(folder))
  expect_match(page, substr(written$methods, 1, 60), fixed = TRUE)
  expect_match(page, "é", fixed = TRUE)
  expect_match(page, '"first":1', fixed = TRUE)
  expect_error(report(written, file.path(folder, "report.html")), "`path`", class = "stablek_input_error")
})

test_that("a fit that an earlier version saved is still printed, drawn and used", {
  old <- readRDS(file.path(checkout, "test/released/v2/iris.fit.rds"))
  expect_output(print(summary(old)), "k = ")
  expect_contains(texts_of(old, "consensus"), "Cluster")
  expect_identical(predict(old, iris[1:4]), old$cluster)
  expect_error(report(old), "Make it again", class = "stablek_input_error")
})
