# Prints the least of several timings of one bnlearn call, in seconds, or Inf past the limit.
# Usage: Rscript bnlearn.R DATA.csv ARITIES FUNCTION LIMIT_SECONDS REPEAT_SECONDS
suppressMessages(library(bnlearn))
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1])
arities <- as.integer(strsplit(arguments[2], ",")[[1]])
data[] <- Map(function(codes, arity) factor(codes, levels = seq_len(arity) - 1), data, arities)
learner <- get(arguments[3])
limit <- as.numeric(arguments[4])

time_once <- function() {
  started <- Sys.time()
  elapsed <- function() as.numeric(Sys.time() - started, units = "secs")
  setTimeLimit(elapsed = limit)
  on.exit(setTimeLimit())
  tryCatch(
    {
      suppressWarnings(learner(data))
      elapsed()
    },
    error = function(error) if (elapsed() >= limit) Inf else stop(error)
  )
}

invisible(suppressWarnings(learner(data[1:3])))
times <- time_once()
while (sum(times) < as.numeric(arguments[5])) times <- c(times, time_once())
cat(min(times))
