# All of these are empty unless the setting `splits` is given. From evaluated_models on, they need `evaluate` too.
models:
  - name: eval_pages
    description: One row per held-out split and page of its corpus.
  - name: eval_queries
    description: One row per held-out split and query, with all its known positives in that corpus.
  - name: eval_faults
    description: One row per split without a query. Any row stops the build.
  - name: eval_counts
    description: One row per held-out split, with its size. The build prints them.
  - name: evaluated_models
    description: One row per entry of `evaluate`.
  - name: eval_rankings
    description: One row per model, split and query (`pair_id`), with the best pages by `page_key`.
  - name: query_scores
    description: One row per model, split and query, with its metrics and the rank of its best positive.
  - name: query_differences
    description: One row per model but the first, split and query, with its `difference` in nDCG@10 from the first.
