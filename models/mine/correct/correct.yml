models:
  - name: matched_corrections
    description: One row per entry of `corrections`, with the `pair_id` that it applies to, if any.
  - name: rejected_pairs
    description: One row per selected pair that the judge or a correction drops.
  - name: marked_pages
    description: One row per pair and page that a correction says answers it.
  - name: rejection_faults
    description: One row if no pair is left. It stops the build.
