# ConsensusClusterPlus with its own settings: average-linkage members, Pearson's distance and 80% of the items.
# usage: Rscript consensus-hierarchical.R FILE.csv MAX_K REPS   (the last column is the class)
args <- commandArgs(trailingOnly = TRUE)
columns <- length(scan(args[1], "", sep = ",", nlines = 1, quiet = TRUE))
items <- t(as.matrix(read.csv(args[1], colClasses = c(rep("numeric", columns - 1), "NULL"))))
pdf(NULL)
result <- ConsensusClusterPlus::ConsensusClusterPlus(
  items, maxK = as.integer(args[2]), reps = as.integer(args[3]), seed = 1
)
stopifnot(length(result[[2]]$consensusClass) == ncol(items))
