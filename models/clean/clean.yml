# A filter is a model of (pair_id, outcome, detail). `dropped_pairs` is their union, and `clean_pairs` is the rest.
models:
  - name: unusable_pairs
    description: One row per pair without a query or a usable page.
  - name: filtered_pairs
    description: One row per pair that a model named in the setting `filters` drops.
  - name: filter_faults
    description: One row per reason why those models cannot be applied. Any row stops the build.
  - name: duplicate_pairs
    description: One row per pair that repeats another's normalised query on the same page or a copy of it.
  - name: benchmark_query_pairs
    description: One row per pair whose query is in a benchmark.
  - name: benchmark_page_pairs
    description: One row per pair on a benchmark's page or a copy of it.
  - name: failing_pairs
    description: One row per pair that is dropped for a check of its query.
  - name: held_out_queries
    description: One row per query on a held-out page, in its loose form.
  - name: held_out_pairs
    description: One row per pair on a held-out page, or with the query of one.
  - name: writing_counts
    description: One row if queries were written, with what became of them. The build prints it.
  - name: clean_faults
    description: One row if no pair is left. It stops the build.
  - name: dropped_pairs
    description: One row per pair that any of these filters drops, with the first reason, or that is a spare written one.
    columns:
      - {name: pair_id, data_tests: [unique]}
  - name: clean_pairs
    description: One row per pair that no filter drops. Copies of its page share its `copy_group`.
    columns:
      - {name: query_id, data_tests: [unique]}

unit_tests:
  - name: the_first_source_survives_then_the_lowest_id
    model: duplicate_pairs
    given:
      - input: ref('copy_groups')
        rows: [{page_id: p, copy_group: p}, {page_id: p_small, copy_group: p}]
      - input: ref('filter_faults')
        rows: []
      - input: ref('filtered_pairs')
        rows: [{pair_id: filtered}]
      - input: ref('pool')
        format: csv
        rows: |
          pair_id,normalized_query,page_id,source_dataset,priority,original_id,defect
          late_source,x,p,b,2,1,
          ten,x,p,a,1,10,
          nine,x,p_small,a,1,9,
          other_page,x,q,a,1,11,
          other_query,y,p,b,2,2,
          filtered,x,p,a,1,0,
          unusable,y,p,a,1,3,empty_query
    expect:
      rows:
        - {pair_id: ten, detail: a 9}
        - {pair_id: late_source, detail: a 9}
