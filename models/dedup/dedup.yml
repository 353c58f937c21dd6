models:
  - name: duplicate_pairs
    description: One row per pair that repeats another's normalised query on the same page or a near-copy of it.
  - name: unique_pairs
    description: One row per pair that is usable and no duplicate. Near-copies of its page share its `copy_group`.

unit_tests:
  - name: the_first_source_survives_then_the_lowest_id
    model: duplicate_pairs
    given:
      - input: ref('copy_groups')
        rows: [{page_id: p, copy_group: p}, {page_id: p_small, copy_group: p}]
      - input: ref('pool')
        format: csv
        rows: |
          pair_id,normalized_query,page_id,source_dataset,priority,original_id,defect
          late_source,x,p,b,2,1,
          ten,x,p,a,1,10,
          nine,x,p_small,a,1,9,
          other_page,x,q,a,1,11,
          other_query,y,p,b,2,2,
          unusable,y,p,a,1,3,empty_query
    expect:
      rows:
        - {pair_id: ten, duplicate_of: a 9}
        - {pair_id: late_source, duplicate_of: a 9}
