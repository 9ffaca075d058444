# Models, and labels for new rows.

# The text of model.json, from a fit, a model that was read, or a file's path.
model_text <- function(source, argument) {
  if (is.character(source) && length(source) == 1) source <- read_model(source)
  if (!inherits(source, c("stablek", "stablek_model"))) {
    fail(paste0("`", argument, "` must be the result of stablek() or read_model(), or a model file's path."))
  }
  if (is.null(source[["model"]])) fail("Ready-made partitions (`from_labels`) give no model.")
  source$model
}

read_model <- function(path) {
  if (!is.character(path) || length(path) != 1 || !utils::file_test("-f", path)) {
    fail("`path` must be the path of a model.json that is there.")
  }
  structure(list(model = paste(readLines(path, warn = FALSE, encoding = "UTF-8"), collapse = "\n")), class = "stablek_model")
}

write_model <- function(fit, path) {
  writeLines(enc2utf8(model_text(fit, "fit")), path, useBytes = TRUE)
  invisible(path)
}

print.stablek_model <- function(x, ...) {
  cat("A stablek model, for predict() and for the option `match`.\n")
  invisible(x)
}

label_rows <- function(object, newdata, chosen, options) {
  model <- model_text(object, "object")
  if (is_container(newdata) && length(unlist(chosen)) == 0) chosen <- fitted_on(model, newdata)
  table <- to_table(newdata, assay = chosen$assay, dimred = chosen$dimred, argument = "newdata")
  reply <- call_engine("predict", table = table, model = model, options = to_options(options))
  names <- unclass(table$names)
  c(per_row(reply, names), list(levels = by_level(reply$levels, names, table$rows)))
}

predict.stablek <- function(object, newdata, type = c("cluster", "all", "levels"), ..., assay = NULL, dimred = NULL) {
  type <- match.arg(type)
  if (missing(newdata) && !inherits(object, "stablek")) fail("A model holds no rows. Give `newdata`.")
  rows <- if (missing(newdata)) object else label_rows(object, newdata, list(assay = assay, dimred = dimred), list(...))
  if (type != "all") return(rows[[type]])
  data.frame(cluster = rows$cluster, confidence = rows$confidence, outlier = seq_along(rows$cluster) %in% rows$outliers)
}

predict.stablek_model <- predict.stablek
