\name{plot.stablek}
\alias{plot.stablek}
\alias{print.stablek}
\alias{summary.stablek}
\alias{print.summary.stablek}
\title{Show a clustering}
\description{
\code{print} gives the verdict, the levels and the clusters, or the 20 largest of over 30.
\code{summary} adds the preparation, the markers and the associations.
\code{plot} draws the score of each cut, or the consensus matrix in the order of the clusters.
}
\usage{
\method{plot}{stablek}(x, which = c("score", "consensus"), k = x$k, ...)
\method{print}{stablek}(x, ...)
\method{summary}{stablek}(object, markers = 3, ...)
\method{print}{summary.stablek}(x, ...)
}
\arguments{
\item{x, object}{The result of \code{\link{stablek}}, or its summary.}
\item{which}{The figure.}
\item{k}{The number of clusters to mark or to show.}
\item{markers}{How many markers to list for each cluster.}
\item{...}{For \code{plot}, graphical parameters.}
}
\value{\code{summary} gives a list of \code{fit}, \code{markers} and \code{associations}. The others give \code{x}, invisibly.}
