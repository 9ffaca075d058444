fit <- stablek(blobs)

test_that("a saved model labels a cohort as the fit does, at every level", {
  path <- write_model(fit, tempfile(fileext = ".json"))
  model <- read_model(path)
  moved <- t(t(blobs) * c(1, 3, 0.5, 2) + 40)
  expect_identical(predict(model, moved, align = TRUE), fit$cluster)
  expect_identical(predict(model, blobs, type = "levels"), fit$levels)
  expect_identical(predict(fit, type = "levels"), fit$levels)
  expect_warning(far <- predict(model, moved, type = "all"), "give `align`", class = "stablek_warning")
  expect_true(all(far$outlier))
  expect_error(predict(model), "newdata", class = "stablek_input_error")
})

test_that("a model of the command is read, and a file that is none is refused", {
  folder <- tempfile()
  wine <- file.path(checkout, "data/wine.csv")
  expected <- command(wine, "--truth", "class", "--out", folder)
  expect_identical(predict(read_model(file.path(folder, "model.json")), read.csv(wine)), expected$labels + 1L)
  expect_error(predict(read_model(wine), blobs), "no model", class = "stablek_input_error")
  expect_error(read_model(folder), "model.json", class = "stablek_input_error")
})

test_that("a refit keeps the numbers, which count from 1", {
  rows <- c(41:60, 81:120)
  refit <- stablek(blobs[rows, ], match = fit)
  expect_identical(refit$cluster, fit$cluster[rows])
  expect_identical(refit$changes[c("cluster", "change")], data.frame(cluster = 1:3, change = c("vanished", "same", "grew")))
  expect_output(print(refit), "2 +20 .*same\n +3 +40 .*grew")
  joined <- stablek(blobs, k = 2, match = write_model(fit, tempfile()))$changes
  expect_setequal(unlist(joined$with), joined$cluster[joined$change == "merged"])
})
