# Writes r.json beside this script, from R's own tests and from fpc. In the project's root, after a build:
# `Rscript test/explain/pin-r.R`.
set.seed(1)
draw <- function(rows, columns, size, link) {
  first <- sample(rows, size, TRUE)
  second <- ifelse(runif(size) < link, first %% columns + 1, sample(columns, size, TRUE))
  unclass(table(first, second))
}
shapes <- list(c(2, 2, 12, 0.5), c(2, 2, 9, 0), c(2, 4, 17, 0.4), c(3, 3, 20, 0.5), c(2, 2, 300, 0.2),
               c(3, 4, 500, 0.1), c(4, 4, 900, 0.6), c(9, 12, 150, 0.2))
tables <- lapply(shapes, function(shape) {
  counts <- do.call(draw, as.list(shape))
  pearson <- suppressWarnings(chisq.test(counts, correct = FALSE))
  exact <- sum(counts) <= 20
  list(counts = unname(counts), test = if (exact) "fisher" else "chi-squared",
       p = if (exact) fisher.test(counts)$p.value else pearson$p.value,
       effect = sqrt(unname(pearson$statistic) / sum(counts) / (min(dim(counts)) - 1)))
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

jsonlite::write_json(
  list(tables = tables, labels = labels, ranks = ranks, adjusted = unname(adjusted),
       jaccard = list(resamples = 300, means = boot$bootmean, deviations = apply(boot$bootresult, 1, sd))),
  "test/explain/r.json", auto_unbox = TRUE, digits = I(17)
)
