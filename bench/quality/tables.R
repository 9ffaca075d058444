# Writes labelled real tables that had no part in choosing the rule, for `bench/quality.mjs tables`.
# Usage: Rscript bench/quality/tables.R DIR
# Needs the packages mlbench, mclust, kernlab, dslabs, modeldata and multtest; each documents its tables' authors.
folder <- commandArgs(trailingOnly = TRUE)[1]
dir.create(folder, showWarnings = FALSE)
set.seed(1)
load_table <- function(name, package) get(data(list = name, package = package))

# Complete rows only, and at most 1,500. Columns in different units are standardised.
write_table <- function(name, features, classes, standardise = TRUE) {
  rows <- which(complete.cases(features))
  rows <- sort(sample(rows, min(1500, length(rows))))
  features <- data.matrix(features)[rows, ]
  features <- features[, apply(features, 2, sd) > 0]
  if (standardise) features <- scale(features)
  colnames(features) <- paste0("x", seq_len(ncol(features)))
  table <- data.frame(signif(features, 6), class = classes[rows])
  write.csv(table, file.path(folder, paste0(name, ".csv")), row.names = FALSE)
}

x <- load_table("HouseVotes84", "mlbench")
write_table("votes", x[, -1], x$Class, FALSE)
x <- load_table("Shuttle", "mlbench")
write_table("shuttle", x[, 1:9], x$Class)
x <- load_table("Vowel", "mlbench")
write_table("vowel", x[, 2:10], x$Class, FALSE)
x <- load_table("banknote", "mclust")
write_table("banknote", x[, -1], x$Status)
x <- load_table("diabetes", "mclust")
write_table("diabetes", x[, -1], x$class)
x <- load_table("spam", "kernlab")
write_table("spam", log1p(x[, 1:57]), x$type)
x <- load_table("musk", "kernlab")
write_table("musk", x[, 1:166], x$Class)
x <- load_table("olive", "dslabs")
write_table("olive", x[, 3:10], x$area)
x <- load_table("cells", "modeldata")
write_table("cells", x[, -(1:2)], x$class)
x <- load_table("scat", "modeldata")
write_table("scat", Filter(is.numeric, x)[, -1], x$Species)
data(golub, package = "multtest")
write_table("golub", t(golub), golub.cl, FALSE)
