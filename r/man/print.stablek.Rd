\name{print.stablek}
\alias{print.stablek}
\alias{summary.stablek}
\alias{print.summary.stablek}
\title{Print a clustering}
\description{
\code{print} gives the verdict, the levels and the clusters with their descriptions, or the 20 largest of over 30.
\code{summary} adds the preparation, the markers and the associations.
}
\usage{
\method{print}{stablek}(x, ...)
\method{summary}{stablek}(object, markers = 3, ...)
\method{print}{summary.stablek}(x, ...)
}
\arguments{
\item{x, object}{The result of \code{\link{stablek}}, or its summary.}
\item{markers}{How many markers to list for each cluster.}
\item{...}{Not used.}
}
\value{\code{summary} gives a list of \code{fit}, \code{markers} and \code{associations}. The others give \code{x}, invisibly.}
