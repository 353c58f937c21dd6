models:
  - name: built_settings
    description: One row. The settings of the last build that finished every mart, which the output records.
  - name: source_revisions
    description: >
      One row per repository or own source that was read, with its licence. `revision` is null for files on disk;
      `pairs_digest` changes with any of a source's queries or pages.
  - name: output_counts
    description: One row per number that the manifest and the dataset card state.
  - name: export
    description: One row per file of `output/`, which is replaced as a whole once every data test has passed.
    config: &gated
      pre_hook: {sql: "{{ stop_on_failing_tests() }}", transaction: false}
  - name: export_docmatix
    description: The same for the target `docmatix_ir`, whose data is `docmatix_ir/train.jsonl`.
    config: *gated
