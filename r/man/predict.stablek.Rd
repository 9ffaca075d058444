\name{predict.stablek}
\alias{predict.stablek}
\title{Label new rows}
\description{Gives new rows the preparation that the fit had, and the cluster of their nearest prototype.}
\usage{
\method{predict}{stablek}(object, newdata, type = c("cluster", "all"), ...)
}
\arguments{
\item{object}{The result of \code{\link{stablek}}.}
\item{newdata}{Rows with the same columns, matched by name where both have names. After a \code{dist}, each new row's
  distances to the same items. Left out, it is the rows of the fit.}
\item{type}{Whether to give the clusters alone.}
\item{...}{The options \code{missing} and \code{threads}.}
}
\value{The clusters, from 1; or a data frame of \code{cluster}, \code{confidence} and \code{outlier}.}
