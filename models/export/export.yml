models:
  - name: export
    description: One row per file of `output/`, which is replaced as a whole once every data test has passed.
