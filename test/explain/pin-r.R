# Writes r.json beside this script, from R's own tests, survival and fpc. In the project's root, after a build:
# `Rscript test/explain/pin-r.R`.
set.seed(1)
draw <- function(rows, columns, size, link) {
  first <- sample(rows, size, TRUE)
  second <- ifelse(runif(size) < link, first %% columns + 1, sample(columns, size, TRUE))
  unclass(table(first, second))
}
shapes <- list(c(2, 2, 12, 0.5), c(2, 2, 9, 0), c(2, 4, 17, 0.4), c(3, 3, 20, 0.5), c(2, 2, 300, 0.2),
               c(3, 4, 500, 0.1), c(4, 4, 900, 0.6))
tables <- lapply(shapes, function(shape) {
  counts <- do.call(draw, as.list(shape))
  pearson <- suppressWarnings(chisq.test(counts, correct = FALSE))
  exact <- sum(counts) <= 20
  free <- dim(counts) - 1
  excess <- unname(pearson$statistic) / sum(counts) - prod(free) / (sum(counts) - 1)
  list(counts = unname(counts), test = if (exact) "fisher" else "chi-squared",
       p = if (exact) fisher.test(counts)$p.value else pearson$p.value,
       effect = sqrt(max(0, excess) / min(free - free^2 / (sum(counts) - 1))))
})

labels <- sample(0:3, 120, TRUE)
features <- list(smooth = rnorm(120) + labels / 2, tied = rpois(120, 1 + labels %% 2), skewed = exp(8 * rnorm(120)))
ranks <- lapply(features, function(values) {
  kruskal <- kruskal.test(values, labels)
  auc <- sapply(0:3, function(own) {
    inside <- labels == own
    unname(wilcox.test(values[inside], values[!inside], exact = FALSE)$statistic) / sum(inside) / sum(!inside)
  })
  list(values = values, auc = auc, p = kruskal$p.value, effect = unname(kruskal$statistic) / 119)
})
adjusted <- p.adjust(sapply(ranks, `[[`, "p"), "BH")

# clusterboot with stablek as its clusterer, on a cut with both firm and shaky clusters.
by_stablek <- function(data, ...) {
  path <- tempfile(fileext = ".csv")
  write.csv(data, path, row.names = FALSE)
  flags <- c("--method paper --k 4 --k-max 8 --ensembles 4 --ensemble-size 25 --json --seed",
             if (nrow(data) == 150) 0 else sample(1e6, 1))
  found <- jsonlite::fromJSON(system2("node", c("dist/cli.js run", path, flags), stdout = TRUE, stderr = FALSE))
  list(result = NULL, nc = found$k, clusterlist = lapply(seq_len(found$k) - 1, `==`, found$labels),
       partition = found$labels + 1, clustermethod = "stablek")
}
boot <- fpc::clusterboot(read.csv("data/iris.csv")[, 1:4], B = 300, clustermethod = by_stablek, count = FALSE)

# Sparse tables. In the first, a cluster of one row holds the one row of a level.
lone <- rbind(cbind(draw(6, 8, 400, 0), 0), c(rep(0, 8), 1))
thin <- list(lone, draw(9, 12, 150, 0.15), draw(3, 50, 150, 0), draw(20, 30, 2000, 0.02))
sparse <- lapply(c(thin, list(rbind(draw(4, 4, 4000, 0), c(2, 0, 1, 0)))), function(counts) {
  list(counts = unname(counts), p = fisher.test(counts, simulate.p.value = TRUE, B = 2e5)$p.value)
})

# With ties, times that differ by rounding, a cluster of one, and one that is censored before the first event.
follow_up <- function(size, k, digits, risk) {
  labels <- sample(k, size, TRUE) - 1
  time <- round(rexp(size, risk^labels), digits) + 1
  event <- rbinom(size, 1, 0.7)
  time[1:5] <- time[6:10] * (1 + 1e-15)
  if (k > 3) {
    labels[11:13] <- c(k, k + 1, k + 1)
    time[12:13] <- 0.5
    event[12:13] <- 0
  }
  test <- survival::survdiff(survival::Surv(time, event) ~ labels)
  fit <- survival::survfit(survival::Surv(time, event) ~ labels)
  list(labels = labels, time = time, event = event, p = test$pvalue, survival = fit$surv, atRisk = fit$n.risk,
       median = unname(summary(fit)$table[, "median"]))
}
survival <- list(follow_up(40, 2, 6, 1), follow_up(120, 3, 1, 1.5), follow_up(200, 6, 0, 1.1), follow_up(300, 2, 2, 6))

jsonlite::write_json(
  list(tables = tables, sparse = sparse, survival = survival, labels = labels, ranks = ranks, adjusted = unname(adjusted),
       jaccard = list(resamples = 300, means = boot$bootmean, deviations = apply(boot$bootresult, 1, sd))),
  "test/explain/r.json", auto_unbox = TRUE, na = "null", digits = I(17)
)
