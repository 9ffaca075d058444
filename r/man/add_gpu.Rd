\name{add_gpu}
\alias{add_gpu}
\title{Install the GPU module}
\description{Installs the WebGPU module with npm, into this package's folder. Do it again after an upgrade.}
\usage{
add_gpu()
}
\value{Nothing.}
