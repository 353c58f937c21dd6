models:
  - name: row_rankings
    description: One row per exported row, with its scores in the layout that the loaders prefer.
  - name: findings
    description: One row for the verdict on the set, and one per thing that deserves a look.
  - name: report_funnel
    description: One row per outcome of source pairs, and of translations.
  - name: report_evaluation
    description: One row per evaluated model, split and kind of author, with its scores.
  - name: report_changes
    description: One row per query that the report shows among those that gained or lost most.
  - name: report_targets
    description: One row per source, language and cluster (60 of each at most), with its rows and the number aimed at.
  - name: report_map
    description: One row per page on the map of clusters. Those with a `closeness` are typical of their cluster.
  - name: report_scores
    description: One row per source (the 30 largest), with how its positives rank and a sample of its scores.
  - name: report_margins
    description: One row per such source and `margin`, with the negatives that this margin would leave.
  - name: report_examples
    description: One row per exported row that the report lists, and per pair that the judge dropped. `place` 1 is the worst.
  - name: report_leaks
    description: One row per leak that the report shows, with what it matched.
  - name: report_translations
    description: One row per translation that the report shows, kept or rejected.
  - name: report_content
    description: One row, with each of these tables as a list. Each is limited, so the report's size is too.
  - name: report_pages
    description: One row per page that the report shows.
  - name: report
    description: One row, for `output/report.html`.
    config:
      pre_hook: {sql: "{{ stop_on_stale_tables() }}", transaction: false}
  - name: ending
    description: One row per line that a build ends with.
