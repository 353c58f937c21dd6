models:
  - name: requested_settings
    description: One row. The target's defaults with the user's vars laid over them, unchecked.
  - name: settings
    description: >
      One row: the checked recipe in force, with absolute paths and each model pinned as `name@revision`.
      Models and tests read it instead of vars, so a later `dbt test` checks what was really built.
      docs/settings.md describes the columns.
  - name: own_sources
    description: One row per entry of `data` (whose `role` is `training`) or of `benchmarks`.
  - name: sources_in_use
    description: One row per source of this build, with its priority among duplicates and its licence.
    columns:
      - {name: source_dataset, data_tests: [unique]}
  - name: demo_repos
    description: One row per repository that the demo generated a stand-in for. Empty unless `demo_data` is set.
  - name: file_sets
    description: >
      One row per set of files to read. `content` says what they hold: a published source's `pairs` or the `corpus` that
      these point into, ViDoRe's `benchmark_queries` or `benchmark_pages`, `own_pairs`, `own_documents` without pairs,
      or an `own_benchmark`.
