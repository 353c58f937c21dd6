models:
  - name: demo_repos
    description: One row per repository that the demo generated a stand-in for. Empty unless `demo_data` is set.
  - name: repo_parts
    description: One row per set of repository files to read, which is a source's pairs, its corpus, or a benchmark.
  - name: source_files
    description: One row per file of a published source or benchmark, fetched and checked for its columns.
  - name: source_rows
    description: >
      One row per row of those files. `fields` holds its text columns as JSON and `page_ids` the hash of each of
      its images. `source_row` counts from 0 through all files of the part.
  - name: own_rows
    description: One row per pair in `data`, as text, with its file identified by content.
  - name: own_pages_to_read
    description: One row per page of those files that the build needs.
  - name: own_pages
    description: One row per such page, identified and, for a PDF, rendered.
  - name: own_benchmark_rows
    description: One row per query of the `benchmarks` that are pairs files.
