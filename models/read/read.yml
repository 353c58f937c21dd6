# One reader serves the published sources, the user's data and the benchmarks. `role` is `training` or `benchmark`.
models:
  - name: source_files
    description: One row per such file, fetched and checked for its columns. An own benchmark's has one per image column.
  - name: source_rows
    description: >
      One row per row of those files. `fields` holds its text columns as JSON, `page_ids` the hash of each of its
      images, and `pages` their fingerprints or defects. `source_row` counts from 0 through all files of the set.
      A row may name a `file` instead of holding an image: `source_file` is where that name leads, and `document` the
      same path under the entry's `root`. An own benchmark has a further row, without a `source_row`, for each of its
      queries and each file that it names.
  - name: named_files
    description: One row per image or PDF that a row names, with its `page_count`. `file_id` is a hash of its bytes.
    columns:
      - {name: source_file, data_tests: [unique]}
  - name: file_references
    description: One row per source row that names a file, with the page that it means.
  - name: reference_faults
    description: One row per reason why those rows cannot be built on. Any row stops the build.
  - name: pages_to_render
    description: One row per page of those files that the build needs.
  - name: file_pages
    description: One row per such page, with its `page_id` or its defect and, for a PDF, its text layer.
  - name: input_files
    description: One row per file or folder on disk that the tables were made from. If one changes, they are stale.
  - name: corrections
    description: One row per entry of the `corrections` file, as it was typed but for case and spaces.
  - name: correction_faults
    description: One row for the first such entry that is unclear. It stops the build.
