# Prints "ready", and then the least of several timings of one task, on the files of this folder.
# Usage: Rscript bnlearn.R TASK REPEAT_SECONDS
suppressMessages(library(bnlearn))
arguments <- commandArgs(trailingOnly = TRUE)
arities <- scan("arities", integer(), quiet = TRUE)
codes <- matrix(as.integer(readBin("codes", "raw", file.size("codes"))) + 1L, ncol = length(arities))
as_factor <- function(i) structure(codes[, i], levels = paste0("s", seq_len(arities[i])), class = "factor")
data <- as.data.frame(lapply(seq_along(arities), as_factor), col.names = paste0("v", seq_along(arities) - 1))
rm(codes)

graph_in <- function(file) {
  graph <- empty.graph(names(data))
  arcs(graph) <- matrix(scan(file, character(), quiet = TRUE), ncol = 2, byrow = TRUE)
  graph
}

on_data <- function(learner) {
  function() {
    learner(data[seq_len(min(nrow(data), 100)), 1:3]) # R compiles a function when it is first called
    function() learner(data)
  }
}

# Each prepares its task, and returns the call to time.
tasks <- list(
  gs = on_data(gs), iamb = on_data(iamb), mmpc = on_data(mmpc), hpc = on_data(hpc),
  "si-hiton-pc" = on_data(si.hiton.pc), pc = on_data(pc.stable), "chow-liu" = on_data(chow.liu),
  hc = on_data(hc), tabu = on_data(tabu), "mmpc+search" = on_data(mmhc),
  load = function() function() read.bif("network.bif"),
  read = function() function() read.csv("data.csv", colClasses = "factor"),
  sample = function() {
    fitted <- bn.fit(graph_in("true"), data, method = "bayes")
    function() rbn(fitted, nrow(data))
  },
  compare = function() {
    graphs <- lapply(c("learned", "true"), graph_in)
    function() shd(graphs[[1]], graphs[[2]])
  },
  score = function() {
    graph <- graph_in("learned")
    function() score(graph, data, type = "bic")
  }
)

call <- suppressWarnings(tasks[[arguments[1]]]())
cat("ready\n")
flush(stdout())
times <- c()
while (sum(times) < as.numeric(arguments[2])) {
  started <- Sys.time()
  suppressWarnings(call())
  times <- c(times, as.numeric(Sys.time() - started, units = "secs"))
}
cat("seconds", min(times), "\n")
