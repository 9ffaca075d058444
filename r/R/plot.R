# The figures of a fit. Each takes one panel, so par(mfrow = ) can put several on a page.

# Calls `draw` with the `defaults`, less those that the user gave.
draw_with <- function(draw, defaults, ...) do.call(draw, utils::modifyList(defaults, list(...)), quote = TRUE)

# The colours of clusters, or of any levels, by their numbers. Neighbours differ, and a number keeps its colour at every k.
colours_of <- function(numbers) {
  first <- unname(grDevices::palette.colors(10, "Tableau 10"))
  later <- grDevices::hcl((137.5 * numbers) %% 360, 55, 55 + 20 * (numbers %% 2))
  ifelse(numbers <= 10, first[numbers], later)
}

# The size of text at which so many lines fit a height, by default the panel's.
size_for <- function(lines, inches = graphics::par("pin")[2]) min(0.8, inches / (lines * graphics::par("csi")))

check_answer <- function(fit, k, figure) {
  if (fit$k < 2) fail(paste0("The fit has no clusters, and so no figure of ", figure, ". Give stablek() a `k`."))
  if (!isTRUE(k == fit$k)) fail(paste0("The figure of ", figure, " is of the fit's own k. Give stablek() another `k`."))
}

plot_by_k <- function(ks, values, title, k, ...) {
  draw_with(graphics::plot, list(x = ks, y = values, type = "b", xlab = "k", ylab = title), ...)
  graphics::abline(v = k, lty = 2)
}

plot_score <- function(fit, k, ...) {
  if (is.null(fit$scores)) return(plot_by_k(fit$stability$k, fit$stability$combined, "Stability", k, ...))
  plot_by_k(fit$scores$k, fit$scores$score, "Score", k, ...)
}

plot_delta <- function(fit, k, ...) {
  plot_by_k(fit$stability$k, fit$stability$deltaArea, "Relative change in area under the CDF", k, ...)
}

plot_cdf <- function(fit, k, ...) {
  check_kept(fit)
  curves <- split(fit$cdf, fit$cdf$k)
  if (length(curves) == 0) fail("No k has members of its own, so there is no CDF.")
  ks <- as.integer(names(curves))
  style <- list(col = grDevices::hcl.colors(length(ks), "Dark 3"), lwd = ifelse(ks == k, 3, 1))
  draw_with(graphics::plot, list(x = 0:1, y = 0:1, type = "n", xlab = "Consensus", ylab = "Share of pairs (CDF)"), ...)
  for (at in seq_along(ks)) graphics::lines(curves[[at]][c("consensus", "cdf")], col = style$col[at], lwd = style$lwd[at])
  shown <- list(x = "bottomright", legend = ks, title = "k", bty = "n", cex = 0.8, ncol = ceiling(length(ks) / 7))
  draw_with(graphics::legend, c(shown, style))
}

plot_survival <- function(fit, k, annotation = NULL, ...) {
  check_kept(fit)
  check_answer(fit, k, "survival")
  known <- unique(fit$survival$annotation)
  if (length(known) == 0) fail('The fit has no survival. Give stablek() `survival = c("time", "event")`.')
  check_choice(annotation, known, "annotation")
  annotation <- c(annotation, known)[1]
  points <- fit$survival[fit$survival$annotation == annotation, ]
  p <- fit$associations$p[fit$associations$annotation == annotation & fit$associations$k == k]
  shown <- list(
    x = c(0, max(points$time)), y = 0:1, type = "n", xlab = sub(", [^,]*$", "", annotation), ylab = "Survival",
    main = paste("Log-rank p", sub("^([^<])", "= \\1", format.pval(p, digits = 2)))
  )
  draw_with(graphics::plot, shown, ...)
  curves <- split(points, points$cluster)
  for (curve in curves) {
    colour <- colours_of(curve$cluster[1])
    graphics::lines(c(0, curve$time), c(1, curve$survival), type = "s", col = colour, lwd = 2)
    graphics::points(curve[curve$censored > 0, c("time", "survival")], pch = 3, cex = 0.6, col = colour)
  }
  graphics::legend(
    "bottomleft", paste0(names(curves), " (n = ", sapply(curves, function(own) max(own$at_risk)), ")"),
    col = colours_of(as.integer(names(curves))), lwd = 2, title = "Cluster", bty = "n", cex = size_for(length(curves) + 2)
  )
}

# A band per level, in which each cluster is as wide as its rows and lies under the one that it parts.
plot_levels <- function(fit, k, ...) {
  if (is.null(fit$levels)) fail("The fit has no levels.")
  levels <- stats::na.omit(fit$levels)
  levels <- levels[do.call(order, unname(as.data.frame(levels))), , drop = FALSE]
  ks <- level_ks(fit)
  shown <- list(x = c(0, nrow(levels)), y = c(-length(ks), 0), type = "n", axes = FALSE, xlab = "Rows", ylab = "")
  draw_with(graphics::plot, c(shown, main = "Levels"), ...)
  graphics::axis(1)
  for (at in seq_along(ks)) cluster_bar(levels[, at], 0.05 - at, 0.95 - at, border = "white")
  graphics::mtext(paste("k =", ks), 2, at = 0.5 - seq_along(ks), las = 1, font = 1 + (ks == k), cex = graphics::par("cex"))
}

plot.stablek <- function(x, which = c("score", "consensus", "cdf", "delta", "markers", "levels", "survival"), k = x$k, ...) {
  figures <- list(
    score = plot_score, consensus = plot_consensus, cdf = plot_cdf, delta = plot_delta, markers = plot_markers,
    levels = plot_levels, survival = plot_survival
  )
  figures[[match.arg(which)]](x, k, ...)
  invisible(x)
}
