# Writes test/paper/clusterers.json: the classes that R gives the rows of data/wine.csv, and the consensus
# matrices of ConsensusClusterPlus. Usage, from the project's folder: Rscript test/paper/pin-clusterers.R
wine <- scale(read.csv("data/wine.csv")[1:13])
distances <- list(euclidean = dist(wine), pearson = as.dist(1 - cor(t(wine))), manhattan = dist(wine, "manhattan"))
to_line <- function(values) paste(values, collapse = " ")
classes <- lapply(distances, function(distance) {
  tree <- hclust(distance, "average")
  list(
    hierarchical = sapply(2:12, function(k) to_line(cutree(tree, k))),
    pam = sapply(2:12, function(k) to_line(cluster::pam(distance, k, cluster.only = TRUE)))
  )
})

pdf(NULL)
every_third <- t(wine[seq(1, nrow(wine), 3), ])
consensus <- lapply(c(hierarchical = "hc", pam = "pam"), function(algorithm) {
  result <- ConsensusClusterPlus::ConsensusClusterPlus(
    every_third, maxK = 5, reps = 2000, pItem = 0.8, clusterAlg = algorithm, distance = "pearson", seed = 1
  )
  sapply(result[2:5], function(at) to_line(round(1000 * at$consensusMatrix[upper.tri(at$consensusMatrix)])))
})
jsonlite::write_json(list(classes = classes, consensus = consensus), "test/paper/clusterers.json", pretty = TRUE)
