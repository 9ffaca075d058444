\name{plot.stablek}
\alias{plot.stablek}
\title{Draw a clustering}
\description{Draws one figure in one panel, with base graphics. A cluster has the same colour in all of them.}
\usage{
\method{plot}{stablek}(x, which = c("score", "consensus", "cdf", "delta", "markers", "levels",
  "survival"), k = x$k, ...)
}
\arguments{
\item{x}{The result of \code{\link{stablek}}.}
\item{which}{The figure.}
\item{k}{The number of clusters to mark, or of the consensus to show.}
\item{...}{Graphical parameters, such as \code{main} or a heat map's \code{col}, and the figure's own arguments.}
}
\details{
\describe{
\item{\code{score}}{The score of each cut.}
\item{\code{consensus}}{The consensus matrix in the order of the clusters, under a cluster bar and annotation tracks.
  \code{tracks} names the annotations, and \code{character()} draws none. By default they are the four that go most with
  the clusters.}
\item{\code{cdf}, \code{delta}}{The distribution of the consensus values at each k, and the relative change in the area
  under it.}
\item{\code{markers}}{Each cluster's \code{markers} most telling features, 5 by default, as z-scores. Values that were
  logged for clustering are logged here too. It takes \code{tracks}.}
\item{\code{levels}}{A band per level, in which each cluster lies under the one that it parts.}
\item{\code{survival}}{Each cluster's Kaplan-Meier curve, with the log-rank test. \code{annotation} chooses among several
  pairs of time and event, as \code{x$survival} names them.}
}
Of over 1,000 rows, a heat map draws 1,000 that are evenly spread over the clusters.
}
\value{\code{x}, invisibly.}
