# Runs the engine, a process of Node, for the length of one call.

seconds_without_bar <- 2
get_node <- paste(
  "Install it with `conda install -c conda-forge nodejs`, or from https://nodejs.org.",
  "If it is not on PATH, name the program with options(stablek.node = ) or the environment variable STABLEK_NODE."
)

fail <- function(text, class = "stablek_input_error", code = "bad-argument") {
  stop(errorCondition(text, code = code, class = c(class, "stablek_error")))
}

find_node <- function() {
  chosen <- getOption("stablek.node", Sys.getenv("STABLEK_NODE"))
  if (!nzchar(chosen)) chosen <- "node"
  found <- Sys.which(path.expand(chosen))
  if (!nzchar(found)) {
    fail(paste0("stablek needs Node 20.19 or later, and found no ", chosen, ". ", get_node), NULL, "uncoded")
  }
  found
}

# Waits for the engine, with a bar on long work. Gives whatever else it printed.
show_progress <- function(engine) {
  began <- Sys.time()
  bar <- NULL
  on.exit(if (!is.null(bar)) close(bar))
  printed <- character()
  while (engine$is_incomplete_error()) {
    engine$poll_io(200)
    lines <- engine$read_error_lines()
    is_progress <- startsWith(lines, "{\"stage\"")
    printed <- c(printed, lines[!is_progress])
    for (progress in lapply(lines[is_progress], jsonlite::parse_json)) {
      if (!is.null(progress$notice)) message(progress$notice)
      is_long <- difftime(Sys.time(), began, units = "secs") > seconds_without_bar
      if (is.null(bar) && is_long && getOption("stablek.progress", interactive())) {
        bar <- utils::txtProgressBar(style = 3, file = stderr())
      }
      if (!is.null(bar)) utils::setTxtProgressBar(bar, progress$fraction)
    }
  }
  engine$wait()
  paste(utils::tail(printed, 20), collapse = "\n")
}

explain_failure <- function(node, status, printed) {
  version <- trimws(processx::run(node, "--version", error_on_status = FALSE)$stdout)
  if (!isTRUE(numeric_version(sub("^v", "", version), strict = FALSE) >= "20.19")) {
    return(paste0("stablek needs Node 20.19 or later, and ", node, " is not: ", version, ". ", get_node))
  }
  paste0("The engine stopped with status ", status, ". ", if (nzchar(printed)) printed else "Memory may have run out.")
}

# Gives the engine's reply, after raising its error or, with `warn`, its warnings.
call_engine <- function(call, ..., warn = TRUE) {
  node <- find_node()
  paths <- tempfile(c("stablek-request", "stablek-reply"))
  on.exit(unlink(paths))
  write_message(list(call = call, language = "r", ...), paths[1])
  engine <- processx::process$new(
    node, c(system.file("engine", "cli.js", package = "stablek"), "bridge"),
    stdin = paths[1], stdout = paths[2], stderr = "|", encoding = "UTF-8", windows_hide_window = TRUE
  )
  on.exit(engine$kill(), add = TRUE, after = FALSE)
  printed <- show_progress(engine)
  if (engine$get_exit_status() != 0 || file.size(paths[2]) == 0) {
    fail(explain_failure(node, engine$get_exit_status(), printed), NULL, "uncoded")
  }
  reply <- read_message(paths[2])
  if (!is.null(reply$error)) fail(reply$error$text, if (reply$error$badInput) "stablek_input_error", reply$error$code)
  for (at in seq_len(if (warn) NROW(reply$warnings) else 0)) {
    warning(warningCondition(reply$warnings$text[at], code = reply$warnings$code[at], class = "stablek_warning"))
  }
  reply
}

add_gpu <- function() {
  call_engine("addGpu")
  message("Installed the GPU module.")
}
