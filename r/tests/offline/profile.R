options(repos = c(CRAN = paste0("file://", dirname(Sys.getenv("R_PROFILE_USER")))))
