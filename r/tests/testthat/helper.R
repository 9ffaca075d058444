checkout <- Sys.getenv("STABLEK_CHECKOUT")

# The JSON of the checkout's own command.
command <- function(...) {
  jsonlite::fromJSON(processx::run("node", c(file.path(checkout, "dist/cli.js"), "run", ..., "--json"))$stdout)
}

expect_same <- function(fit, expected) {
  testthat::expect_identical(fit$k, expected$k)
  testthat::expect_identical(unname(fit$cluster), expected$labels + 1L)
  testthat::expect_equal(unname(fit$confidence), expected$confidence, tolerance = 0)
}

groups <- rep(1:3, each = 40)
set.seed(1)
blobs <- matrix(rnorm(480), 120, dimnames = list(paste0("é", 1:120), letters[23:26])) + 9 * diag(4)[groups, ]
