# Heat maps with a column per row of the table, under a cluster bar and annotation tracks.

most_rows <- 1000
most_tracks <- 4
most_levels <- 8

# The places of the rows to draw: by cluster, the most typical first, and evenly thinned.
drawn_order <- function(labels, typical) {
  sorted <- order(labels, -typical, na.last = NA)
  sorted[round(seq(1, length(sorted), length.out = min(length(sorted), most_rows)))]
}

# Each cluster's run of `labels`, with its number where that fits.
cluster_bar <- function(labels, bottom, top, border = NA) {
  runs <- rle(unname(labels))
  ends <- cumsum(runs$lengths)
  graphics::rect(ends - runs$lengths, bottom, ends, top, col = colours_of(runs$values), border = border, xpd = NA)
  fits <- graphics::strwidth(runs$values, cex = 0.8) < runs$lengths
  graphics::text(ends - runs$lengths / 2, (bottom + top) / 2, ifelse(fits, runs$values, ""), cex = 0.8, xpd = NA)
}

# A key is a legend's `labels` and their `fill`. A track's also has the `colours` of its rows.
ramp_key <- function(range, ramp, label = function(values) format(values, digits = 3, trim = TRUE)) {
  steps <- c(1, 0.75, 0.5, 0.25, 0)
  shown <- label(range[1] + steps * diff(range))
  list(labels = replace(shown, c(2, 4), ""), fill = ramp[1 + round(steps * (length(ramp) - 1))], ramp = TRUE)
}

number_track <- function(values, at, ...) {
  ramp <- grDevices::hcl.colors(64, c("Greens", "Purples", "Oranges", "Grays")[1 + (at - 1) %% 4], rev = TRUE)
  range <- range(values, na.rm = TRUE)
  c(ramp_key(range, ramp, ...), list(colours = ramp[1 + round(63 * (values - range[1]) / diff(range))]))
}

track_of <- function(values, at) {
  if (is.numeric(values)) return(number_track(values, at))
  days <- as.Date(as.character(values), "%Y-%m-%d")
  if (!all(is.na(days)) && identical(is.na(days), is.na(values))) {
    return(number_track(as.numeric(days), at, function(own) format(as.Date(own, origin = "1970-01-01"))))
  }
  sizes <- sort(table(values), decreasing = TRUE)
  has_others <- length(sizes) > most_levels
  levels <- sort(utils::head(names(sizes), most_levels - has_others))
  palette <- c("Okabe-Ito", "Set 2", "Dark 2", "Accent")[1 + (at - 1) %% 4]
  fill <- c(rev(grDevices::palette.colors(8, palette))[-1][seq_len(min(7, length(levels)))], "grey80")
  places <- replace(match(values, levels, most_levels), is.na(values), NA)
  labels <- c(levels, if (has_others) "others")
  list(labels = labels, fill = fill[seq_along(labels)], colours = fill[pmin(places, length(fill))])
}

# Unless they are named, the tracks are the annotations that go most with the clusters.
tracks_of <- function(fit, rows, k, tracks) {
  is_default <- is.null(tracks)
  if (length(tracks) == 0 && (!is_default || is.null(fit[["kept"]]) || nrow(fit$associations) == 0)) return(list())
  columns <- columns_of(fit, rows)
  if (is_default) {
    tested <- fit$associations[order(fit$associations$k != k, fit$associations$adjusted), ]
    tracks <- utils::head(intersect(tested$annotation, names(columns)), most_tracks)
  }
  for (name in tracks) check_choice(name, names(columns), "tracks")
  Map(track_of, columns[tracks], seq_along(tracks))
}

shorten <- function(texts) sub("^(.{14}).{3,}(.{8})$", "\\1..\\2", texts)

draw_keys <- function(keys, left, top) {
  size <- size_for(sum(lengths(lapply(keys, `[[`, "labels")) + 2), top / graphics::yinch())
  step <- c(graphics::xinch(), graphics::yinch()) * size * graphics::par("csi")
  for (at in seq_along(keys)) {
    key <- keys[[at]]
    middles <- top - step[2] * (0.5 + seq_along(key$labels))
    half <- step[2] * if (is.null(key$ramp)) 0.4 else 0.5
    graphics::text(left, top - step[2] / 2, shorten(names(keys)[at]), adj = 0, font = 2, cex = size, xpd = NA)
    graphics::rect(left, middles - half, left + 0.8 * step[1], middles + half, col = key$fill, border = NA, xpd = NA)
    graphics::text(left + 1.1 * step[1], middles, shorten(key$labels), adj = 0, cex = size, xpd = NA)
    top <- min(middles) - 1.5 * step[2]
  }
}

# `values` has a column for each line of the map, from the top. `shown` is what image() gets, and `title` names its key.
heat_map <- function(values, labels, tracks, title, shown, ...) {
  shown <- utils::modifyList(shown, list(...))
  keys <- c(stats::setNames(list(ramp_key(shown$zlim, shown$col)), title), tracks)
  lines_for <- function(texts) max(graphics::strwidth(shorten(texts), "inches", 0.8)) / graphics::par("csi")
  before <- graphics::par(mar = c(
    1, 1 + lines_for(c("Cluster", names(tracks), colnames(values))),
    4 + length(tracks), 2.5 + lines_for(c(names(keys), unlist(lapply(keys, `[[`, "labels"))))
  ))
  on.exit(graphics::par(before))
  edges <- list(x = 0:nrow(values), y = 0:ncol(values), z = values[, rev(seq_len(ncol(values))), drop = FALSE])
  plain <- list(axes = FALSE, xlab = "", ylab = "", useRaster = TRUE)
  draw_with(graphics::image, utils::modifyList(c(edges, plain), replace(shown, "main", list(""))))
  graphics::title(shown$main, line = 2 + length(tracks))
  line <- c(graphics::xinch(), graphics::yinch()) * graphics::par("csi")
  bottoms <- ncol(values) + line[2] * (0.2 + 0:length(tracks))
  tops <- bottoms + 0.9 * line[2]
  cluster_bar(labels, bottoms[1], tops[1])
  for (at in seq_along(tracks)) {
    colours <- grDevices::as.raster(t(tracks[[at]]$colours))
    graphics::rasterImage(colours, 0, bottoms[at + 1], nrow(values), tops[at + 1], interpolate = FALSE, xpd = NA)
  }
  name <- function(texts, at, size) graphics::text(-0.3 * line[1], at, shorten(texts), adj = 1, cex = size, xpd = NA)
  name(c("Cluster", names(tracks)), (bottoms + tops) / 2, 0.8)
  if (!is.null(colnames(values))) name(colnames(values), rev(seq_len(ncol(values))) - 0.5, size_for(ncol(values)))
  draw_keys(keys, nrow(values) + 0.7 * line[1], max(bottoms) + line[2])
}

plot_consensus <- function(fit, k, tracks = NULL, ...) {
  if (isTRUE(k == 1)) fail("The fit has no clusters. Give a `k` to see the consensus at that k.")
  consensus <- count_consensus(fit, k)
  rows <- consensus$rows + 1L
  values <- matrix(consensus$values, length(rows))
  labels <- labels_at(fit, k)[rows]
  drawn <- drawn_order(labels, rowSums(values))
  shown <- list(zlim = 0:1, col = grDevices::hcl.colors(64, "Blues", rev = TRUE), main = paste("Consensus at k =", k))
  heat_map(values[drawn, drawn], labels[drawn], tracks_of(fit, rows[drawn], k, tracks), "Consensus", shown, ...)
}

plot_markers <- function(fit, k, markers = 5, tracks = NULL, ...) {
  check_answer(fit, k, "markers")
  if (!is.numeric(markers) || !isTRUE(markers >= 1)) fail("`markers` must be how many to draw for each cluster.")
  rows <- drawn_order(fit$cluster, fit$confidence)
  values <- do.call(cbind, lapply(columns_of(fit, rows, markers), as.double))
  if (is.null(values)) fail("No feature sets a cluster apart, so there are no markers to draw.")
  if (isTRUE(fit$options[["log"]]) && min(values, na.rm = TRUE) >= 0) values <- log1p(values)
  shown <- list(zlim = c(-2, 2), col = grDevices::hcl.colors(65, "Blue-Red 3"), main = "Markers")
  zlim <- utils::modifyList(shown, list(...))$zlim
  values <- pmin(pmax(scale(values), zlim[1]), zlim[2])
  heat_map(values, fit$cluster[rows], tracks_of(fit, rows, k, tracks), "z-score", shown, ...)
}
