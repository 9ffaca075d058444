# print, summary and plot.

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
  if (nrow(shown) < x$k) writeLines(paste("and", x$k - nrow(shown), "more in $clusters"))
  invisible(x)
}

summary.stablek <- function(object, markers = 3, ...) {
  telling <- object$markers[order(object$markers$cluster, -abs(object$markers$auc - 0.5)), ]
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

plot_score <- function(fit, k, ...) {
  is_auto <- !is.null(fit$scores)
  values <- if (is_auto) fit$scores$score else fit$stability$combined
  ks <- if (is_auto) fit$scores$k else fit$stability$k
  shown <- list(x = ks, y = values, type = "b", xlab = "k", ylab = if (is_auto) "Score" else "Stability")
  do.call(graphics::plot, utils::modifyList(shown, list(...)))
  graphics::abline(v = k, lty = 2)
}

plot_consensus <- function(fit, k, ...) {
  consensus <- consensus_matrix(fit, k)
  rows <- if (is.null(names(fit$cluster))) as.integer(rownames(consensus)) else rownames(consensus)
  order <- order(labels_at(fit, k)[rows], -rowSums(consensus))
  shown <- list(
    x = consensus[order, rev(order)], zlim = 0:1, col = grDevices::hcl.colors(64, "Blues", rev = TRUE),
    axes = FALSE, asp = 1, useRaster = TRUE, main = paste("Consensus at k =", k)
  )
  do.call(graphics::image, utils::modifyList(shown, list(...)))
}

plot.stablek <- function(x, which = c("score", "consensus"), k = x$k, ...) {
  switch(match.arg(which), score = plot_score, consensus = plot_consensus)(x, k, ...)
  invisible(x)
}
