\name{report}
\alias{report}
\title{Write the report of a clustering}
\description{
Writes one HTML page that opens offline, with the verdict, a map, the markers, the annotations and a methods paragraph.
Clusters are counted from 1, as in the fit. The rows are prepared again, but not clustered again.
}
\usage{
report(fit, path = tempfile("stablek", fileext = ".html"))
}
\arguments{
\item{fit}{The result of \code{\link{stablek}}.}
\item{path}{The file to write. Left out, an interactive session opens the page in a browser.}
}
\value{The path, invisibly.}
