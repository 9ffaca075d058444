test_that("bad input is an error in the spelling of R", {
  expect_error(stablek(blobs, k_max = 1), "k_max", class = "stablek_input_error")
  expect_error(stablek(blobs, kMax = 5), "k_max", class = "stablek_input_error")
  expect_error(stablek(replace(blobs, 3, NA), method = "paper"), "missing = ", class = "stablek_input_error")
  expect_error(stablek(sum), "`x`", class = "stablek_input_error")
  expect_error(stablek(blobs, 3), "by name", class = "stablek_input_error")
})

test_that("a missing Node is told how to get one", {
  before <- options(stablek.node = tempfile())
  on.exit(options(before))
  expect_error(stablek(blobs), "conda install -c conda-forge nodejs")
})

test_that("long work shows a bar, and an interrupt leaves no process or file", {
  script <- 'options(stablek.progress = TRUE)
    tryCatch(stablek::stablek(matrix(rnorm(16 * 60000), ncol = 16), method = "paper"), interrupt = function(...) {
      cat(length(ps::ps_children()), length(list.files(tempdir(), "stablek")))
    })'
  child <- processx::process$new("Rscript", c("-e", script), stdout = "|", stderr = "|")
  shown <- ""
  while (!grepl("%", shown) && child$is_alive()) {
    child$poll_io(1000)
    shown <- child$read_error()
  }
  child$interrupt()
  expect_identical(child$read_all_output(), "0 0")
})

test_that("one call adds the GPU module", {
  library <- tempfile()
  dir.create(library)
  file.copy(system.file(package = "stablek"), library, recursive = TRUE)
  script <- 'stablek::add_gpu(); cat(stablek::stablek(iris[1:4], k = 2, ensembles = 4, backend = "webgpu")$clusters$size)'
  done <- processx::run("Rscript", c("-e", script), env = c("current", R_LIBS = library))
  expect_identical(done$stdout, "100 50")
})
