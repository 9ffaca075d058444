\name{read_model}
\alias{read_model}
\alias{write_model}
\alias{print.stablek_model}
\title{Save a model, and read it again}
\description{A model labels new rows and holds none of the fit's. Its file is the \code{model.json} of the command and
  of Python.}
\usage{
read_model(path)
write_model(fit, path)
}
\arguments{
\item{path}{The file.}
\item{fit}{The result of \code{\link{stablek}}.}
}
\value{\code{read_model} gives what \code{\link{predict.stablek}} and the option \code{match} take. \code{write_model}
  gives the path, invisibly.}
