# What crosses to the engine and back. src/cli/bridge/message.ts describes the form.

# Marks doubles, integers or raw bytes to cross as their bytes.
binary <- function(values) structure(list(values), class = "stablek_binary")

array_sizes <- c(double = 8, integer = 4, raw = 1)
array_types <- c(double = "f8", integer = "i4", raw = "u1")

bytes_of <- function(values) length(values) * array_sizes[[typeof(values)]]

padding <- function(size) raw((-size) %% 8)

write_message <- function(message, path) {
  found <- new.env()
  found$arrays <- list()
  found$offset <- 0
  refer <- function(value) {
    if (!inherits(value, "stablek_binary")) {
      if (is.list(value)) value[] <- lapply(value, refer)
      return(value)
    }
    values <- value[[1]]
    reference <- list(`$array` = array_types[[typeof(values)]], offset = found$offset, length = length(values))
    found$arrays[[length(found$arrays) + 1]] <- values
    found$offset <- found$offset + 8 * ceiling(bytes_of(values) / 8)
    reference
  }
  json <- jsonlite::toJSON(refer(message), auto_unbox = TRUE, null = "null", na = "null", digits = I(17))
  text <- charToRaw(enc2utf8(json))
  file <- file(path, "wb")
  on.exit(close(file))
  writeBin(length(text), file, endian = "little")
  writeBin(c(text, padding(4 + length(text))), file)
  for (values in found$arrays) {
    writeBin(values, file, endian = "little")
    writeBin(padding(bytes_of(values)), file)
  }
}

# The arrays come in the order of their references, so there is no need to seek, which is unsafe on Windows.
read_message <- function(path) {
  file <- file(path, "rb")
  on.exit(close(file))
  size <- readBin(file, "integer", endian = "little")
  text <- rawToChar(readBin(file, "raw", size))
  Encoding(text) <- "UTF-8"
  readBin(file, "raw", length(padding(4 + size)))
  resolve <- function(value) {
    if (!is.list(value) || is.data.frame(value)) return(value)
    if (is.null(value[["$array"]])) return(lapply(value, resolve))
    values <- readBin(file, names(which(array_types == value[["$array"]])), value$length, endian = "little")
    readBin(file, "raw", length(padding(bytes_of(values))))
    values
  }
  resolve(jsonlite::parse_json(text, simplifyVector = TRUE, simplifyMatrix = FALSE))
}
