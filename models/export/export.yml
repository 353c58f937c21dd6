models:
  - name: export
    description: One row per file of `output/`, which is replaced as a whole once every data test has passed.
  - name: export_docmatix
    description: The same for the target `docmatix_ir`, whose only file is `docmatix_ir/train.jsonl`.
