\name{stablek}
\alias{stablek}
\title{Find the clusters of a table}
\description{
Finds how many clusters the rows have, which rows go together, and how far to trust that. It needs Node 20.19 or later:
in R's conda environment, on \code{PATH}, or named by \code{options(stablek.node = )} or the environment variable \code{STABLEK_NODE}.
}
\usage{
stablek(x, ..., annotations = NULL, assay = NULL, dimred = NULL)
}
\arguments{
\item{x}{A matrix, any sparse \code{Matrix}, a data frame or a \code{dist}. Rows are the items. A data frame's flags and
  factors count as far as they go with the other columns, and an ordered factor keeps its order. Its keys and free text
  only describe the clusters. A list of matrices or data frames about the same rows is joined by row name, or else in
  order, and each gets equal weight. Of a \code{SummarizedExperiment}, \code{SingleCellExperiment} or
  \code{ExpressionSet}, the samples are the items, and their data are annotations.}
\item{...}{Any of the \link[=stablek_options]{options}, by name. \code{out} writes the command's files to a folder.}
\item{annotations}{A data frame of more columns that describe the rows. They and a named \code{truth} are joined by
  name where both sides have names, and otherwise in order. A \code{Surv} column gets the log-rank test.}
\item{assay}{The name of a container's assay. By default it is the first.}
\item{dimred}{The name of a \code{SingleCellExperiment}'s reduced dimension to cluster instead. The markers are still
  genes, from the assay.}
}
\details{
Bad input raises an error of class \code{stablek_input_error}, and doubts raise warnings of class
\code{stablek_warning}. Each has a \code{code}. Long work shows a bar in an interactive session;
\code{options(stablek.progress = )} overrides that.
}
\value{
A list of class \code{stablek}. Clusters and rows are counted from 1.
\item{k, verdict}{The number of clusters, and how far to trust it. 1 means no cluster structure.}
\item{methods}{What the run did, as a paragraph for a paper.}
\item{cluster, confidence}{Per row; \code{NA} for a row that was left out.}
\item{outliers}{The rows that lie far from all others, or thinly between the clusters.}
\item{levels}{Up to four nested partitions, coarse to fine: a matrix with the columns \code{level_1}, \code{level_2} and
  so on. Unless \code{k} is given, \code{cluster} is one of them. \code{NULL} where k is 1, and under the paper's method.}
\item{cluster_by_k}{The labels at every k up to \code{k_max}, a column each.
  \code{confidence_by_k} and \code{consensus} come with the
  options \code{confidence_by_k} and \code{save_consensus}.}
\item{clusters, markers, associations, stability, scores, cdf, survival}{Data frames. \code{clusters$description} says in
  a sentence what sets each cluster apart.}
\item{changes}{With \code{match}, which takes an earlier fit, a model or its file's path: what became of each cluster.}
\item{accuracy}{With \code{truth}, the adjusted Rand index against it.}
\item{options, preparation, notes}{The settings as used; each step of preparation with its reason; and what was read
  and done, in sentences.}
\item{model, members, kept, request}{What \code{predict}, \code{consensus_matrix}, \code{report} and \code{plot} need.
  The last holds \code{x}.}
}
\seealso{\code{\link{predict.stablek}}, \code{\link{write_model}}, \code{\link{plot.stablek}}, \code{\link{report}},
  \code{\link{consensus_matrix}}}
\examples{
if (nzchar(Sys.which("node"))) {
  fit <- stablek(iris[, 1:4])
  table(fit$cluster, iris$Species)
}
}
