# A near-copy is the same page resized, re-encoded or recoloured. Likeness only excludes: no pair's page is replaced.
models:
  - name: benchmark_pages
    description: One row per distinct page of the `benchmarks`.
  - name: compared_pages
    description: One row per page that answers a query, is searched or is in a benchmark, with its fingerprint.
  - name: fingerprint_matches
    description: One row per two such pages that agree in one of the 16 bands of 32 bits.
  - name: copy_candidates
    description: One row per two pages whose fingerprints are near.
  - name: pages_to_compare
    description: One row per page among those, with where it lies.
  - name: page_differences
    description: One row per two candidates, with their greatest local `difference` in grey levels.
  - name: copy_groups
    description: One row per page that has a near-copy. Copies share a `copy_group`; any other page is its own.
  - name: barred_docmatix_pages
    description: One row per Docmatix question that retrieved near-copies which cannot be its negatives.

unit_tests:
  - name: copies_of_copies_form_one_group
    model: copy_groups
    given:
      - input: ref('page_differences')
        rows:
          - {page_id: c, other_page_id: d, difference: 10}
          - {page_id: b, other_page_id: d, difference: 10}
          - {page_id: a, other_page_id: b, difference: 45}
          - {page_id: d, other_page_id: x, difference: 46}
          - {page_id: y, other_page_id: z, difference: 0}
    expect:
      rows:
        - {page_id: a, copy_group: a}
        - {page_id: b, copy_group: a}
        - {page_id: c, copy_group: a}
        - {page_id: d, copy_group: a}
        - {page_id: y, copy_group: y}
        - {page_id: z, copy_group: y}

  - name: a_copy_of_an_own_page_or_of_a_better_negative_is_barred
    model: barred_docmatix_pages
    given:
      - input: ref('document_pages')
        format: csv
        rows: |
          corpus,document_id,page_id,page_number
          docmatix,1,own,10
          docmatix,2,own_copy,20
          docmatix,3,other,30
          docmatix,4,other_copy,40
      - input: ref('copy_groups')
        rows:
          - {page_id: own, copy_group: own}
          - {page_id: own_copy, copy_group: own}
          - {page_id: other, copy_group: other}
          - {page_id: other_copy, copy_group: other}
      - input: ref('found_pages')
        rows: [{corpus: docmatix, pair_id: q, document_id: 1}, {corpus: docmatix, pair_id: r, document_id: 1}]
      - input: ref('document_rankings')
        rows: [{query_id: q, page_numbers: [20, 30, 50]}, {query_id: r, page_numbers: [40, 50, 30]}]
    expect:
      rows: [{pair_id: q, page_numbers: [20]}, {pair_id: r, page_numbers: [30]}]
