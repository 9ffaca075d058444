\name{consensus_matrix}
\alias{consensus_matrix}
\title{The consensus matrix at one k}
\description{
For each two rows, the share of the members with that k that put them together. It is counted from the
members' labels, which the fit keeps.
}
\usage{
consensus_matrix(fit, k = fit$k)
}
\arguments{
\item{fit}{The result of \code{\link{stablek}}.}
\item{k}{The members' number of clusters, or \code{NULL} for all members. The k of an answer or a level above
  \code{k_max} also gives all members.}
}
\value{A square matrix, named by the rows' names or numbers. It takes at most 10,000 rows. With \code{sample}, it has the
  sampled ones.}
