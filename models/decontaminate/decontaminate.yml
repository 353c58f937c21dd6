models:
  - name: benchmark_queries
    description: One row per distinct normalised query of the `benchmarks`, with a benchmark that holds it.
  - name: clean_pairs
    description: One row per unique pair whose query is in no benchmark.
