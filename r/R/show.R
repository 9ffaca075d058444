# print, summary and plot.

print.stablek <- function(x, ...) {
  writeLines(strwrap(c(paste("k =", x$k), x$verdict)))
  print(x$clusters[intersect(c("cluster", "size", "confidence", "jaccard"), names(x$clusters))], row.names = FALSE)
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
  for (part in c("markers", "associations")) {
    if (nrow(x[[part]]) == 0) next
    cat("\n", part, ":\n", sep = "")
    print(x[[part]], digits = 3, row.names = FALSE)
  }
  invisible(x)
}

plot_score <- function(fit, k, ...) {
  is_auto <- !is.null(fit$scores)
  values <- if (is_auto) fit$scores$score else fit$stability$combined
  shown <- list(x = seq_along(values) + 1, y = values, type = "b", xlab = "k", ylab = if (is_auto) "Score" else "Stability")
  do.call(graphics::plot, utils::modifyList(shown, list(...)))
  graphics::abline(v = k, lty = 2)
}

plot_consensus <- function(fit, k, ...) {
  consensus <- consensus_matrix(fit, k)
  rows <- if (is.null(names(fit$cluster))) as.integer(rownames(consensus)) else rownames(consensus)
  order <- order(fit$cluster_by_k[rows, as.character(k)], -rowSums(consensus))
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
