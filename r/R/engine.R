# Runs the engine, a process of Node, for the length of one call.

seconds_without_bar <- 2
get_node <- paste(
  "Install it with `conda install -c conda-forge nodejs`, or from https://nodejs.org.",
  "If it is not on PATH, name the program with options(stablek.node = ) or the environment variable STABLEK_NODE."
)

fail <- function(text, class = "stablek_input_error", code = "bad-argument") {
  stop(errorCondition(text, code = code, class = c(class, "stablek_error")))
}

check_choice <- function(name, choices, argument) {
  if (is.null(name) || (is.character(name) && length(name) == 1 && name %in% choices)) return()
  fail(paste0(
    "There is no ", argument, " ", deparse1(name), " (`", argument, "`). There are: ",
    if (length(choices) > 0) toString(choices) else "none", "."
  ))
}

version_of <- function(node) trimws(processx::run(node, "--version", error_on_status = FALSE)$stdout)

is_recent <- function(node) isTRUE(numeric_version(sub("^v", "", version_of(node)), strict = FALSE) >= "20.19")

# The Node that was named, or else the first that is recent enough of this R's own environment's and that on PATH.
find_node <- function() {
  chosen <- getOption("stablek.node", Sys.getenv("STABLEK_NODE"))
  # conda keeps R in lib/R, and RStudio does not activate the environment.
  own <- file.path(R.home(), "..", "..", c("bin/node", "node.exe"))
  found <- Sys.which(if (nzchar(chosen)) path.expand(chosen) else c(own[file.exists(own)], "node"))
  found <- unique(normalizePath(found[nzchar(found)]))
  if (length(found) == 0) {
    wanted <- if (nzchar(chosen)) chosen else "node"
    fail(paste0("stablek needs Node 20.19 or later, and found no ", wanted, ". ", get_node), NULL, "uncoded")
  }
  c(Find(is_recent, found[-length(found)]), found[length(found)])[1]
}

engine_path <- function() system.file("engine", "cli.js", package = "stablek")

# A package may not write into the library, so the GPU module is kept in the user's own folder.
engine_variables <- function() c("current", STABLEK_GPU_FOLDER = tools::R_user_dir("stablek", "cache"))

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
  if (!is_recent(node)) {
    return(paste0("stablek needs Node 20.19 or later, and ", node, " is not: ", version_of(node), ". ", get_node))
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
    node, c(engine_path(), "bridge"), env = engine_variables(),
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

doctor <- function() {
  found <- processx::run(
    find_node(), c(engine_path(), "doctor"), env = engine_variables(),
    error_on_status = FALSE, stderr_to_stdout = TRUE, encoding = "UTF-8", windows_hide_window = TRUE
  )
  cat(found$stdout)
  invisible(found$status == 0)
}
