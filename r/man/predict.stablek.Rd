\name{predict.stablek}
\alias{predict.stablek}
\alias{predict.stablek_model}
\title{Label new rows}
\description{Gives new rows the preparation that the fit had, and the cluster of their nearest prototype.}
\usage{
\method{predict}{stablek}(object, newdata, type = c("cluster", "all", "levels"), ...,
  assay = NULL, dimred = NULL)
\method{predict}{stablek_model}(object, newdata, type = c("cluster", "all", "levels"), ...,
  assay = NULL, dimred = NULL)
}
\arguments{
\item{object}{The result of \code{\link{stablek}} or of \code{\link{read_model}}.}
\item{newdata}{Rows with the same columns, matched by name where both have names. A wide table may lack some. After a
  \code{dist}, each new row's distances to the same items. Left out, it is the rows of the fit.}
\item{type}{What to give.}
\item{...}{The options \code{missing} and \code{threads}, and \code{align = TRUE} for a cohort from another batch or
  platform.}
\item{assay, dimred}{The matrix of a Bioconductor container. By default it is the one that the model was fitted on.}
}
\value{The clusters, from 1; a data frame of \code{cluster}, \code{confidence} and \code{outlier}; or a matrix with a
  column per level, which is \code{NULL} where there is none.}
