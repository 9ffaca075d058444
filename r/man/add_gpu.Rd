\name{add_gpu}
\alias{add_gpu}
\alias{doctor}
\title{Install and check the GPU module}
\description{
\code{add_gpu} installs the WebGPU module with npm, into \code{tools::R_user_dir("stablek", "cache")}. Delete that folder to
remove it. \code{doctor} prints which GPU is found, checks it, and says what to do if there is none.
}
\usage{
add_gpu()
doctor()
}
\value{\code{doctor} gives, invisibly, whether its checks passed.}
