# print and summary.

# Of many clusters, only the largest are printed.
listed <- function(fit) fit$clusters$cluster[rank(-fit$clusters$size, ties.method = "first") <= if (fit$k > 30) 20 else 30]

print.stablek <- function(x, ...) {
  writeLines(strwrap(c(paste("k =", x$k), x$verdict)))
  ks <- level_ks(x)
  if (any(ks != x$k)) writeLines(paste0("Levels: k = ", toString(ks), ". The option `level` makes one the answer."))
  columns <- intersect(c("cluster", "size", "confidence", "jaccard"), names(x$clusters))
  shown <- x$clusters[x$clusters$cluster %in% listed(x), columns]
  if (!is.null(x[["changes"]])) shown$change <- x$changes$change[match(shown$cluster, x$changes$cluster)]
  print(shown, row.names = FALSE)
  if (x$k > 1 && !is.null(x$clusters[["description"]])) {
    words <- x$clusters$description[match(shown$cluster, x$clusters$cluster)]
    writeLines(c("", strwrap(paste0(shown$cluster, ": ", words), exdent = 3)))
  }
  if (nrow(shown) < x$k) writeLines(paste("and", x$k - nrow(shown), "more in $clusters"))
  invisible(x)
}

summary.stablek <- function(object, markers = 3, ...) {
  # What a cluster has comes before what it lacks.
  telling <- object$markers[order(object$markers$cluster, object$markers$auc < 0.6, -abs(object$markers$auc - 0.5)), ]
  rank <- sequence(rle(telling$cluster)$lengths)
  associations <- object$associations[object$associations$k == object$k, c("annotation", "test", "adjusted", "effect")]
  structure(list(fit = object, markers = telling[rank <= markers, ], associations = associations), class = "summary.stablek")
}

print.summary.stablek <- function(x, ...) {
  writeLines(c(strwrap(x$fit$notes), ""))
  print(x$fit)
  shown <- list(markers = x$markers[x$markers$cluster %in% listed(x$fit), ], associations = x$associations)
  for (part in names(shown)) {
    if (nrow(shown[[part]]) == 0) next
    cat("\n", part, ":\n", sep = "")
    print(shown[[part]], digits = 3, row.names = FALSE)
  }
  invisible(x)
}
