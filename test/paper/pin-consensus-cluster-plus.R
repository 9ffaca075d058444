# Records the k-means runs of a ConsensusClusterPlus call on 36 rows of the wine data, and what the package
# makes of them. Run from the project's root:
#   Rscript test/paper/pin-consensus-cluster-plus.R > test/paper/consensus-cluster-plus.txt
suppressMessages(library(ConsensusClusterPlus))
rows <- scale(read.csv("data/wine.csv")[seq(1, 178, by = 5), 1:13])
rownames(rows) <- seq_len(nrow(rows))
options(digits = 14)
line <- function(name, k, values) cat(name, k, values, "\n")

recorded <- function(distances, k) {
  seen <- as.integer(labels(distances))
  clusters <- kmeans(rows[seen, ], k)$cluster
  line("member", k, replace(rep(255, nrow(rows)), seen, clusters - 1))
  clusters
}
# The package plots its delta areas without returning them.
suppressMessages(invisible(trace(
  "CDF", where = asNamespace("ConsensusClusterPlus"), print = FALSE, exit = quote(cat("areas", 0, areaK, "\n"))
)))
result <- ConsensusClusterPlus(
  t(rows), maxK = 4, reps = 30, pItem = 0.8, clusterAlg = "recorded",
  distance = "euclidean", seed = 1, plot = "pdf", title = tempfile()
)
for (k in 2:4) {
  matrix <- result[[k]]$consensusMatrix
  cdf <- ecdf(matrix[lower.tri(matrix)])
  line("matrix", k, signif(matrix[upper.tri(matrix)], 6))
  line("pac", k, cdf(0.9) - cdf(0.1))
  line("heights", k, tail(result[[k]]$consensusTree$height, 3))
  line("classes", k, result[[k]]$consensusClass)
}
