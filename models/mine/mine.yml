models:
  - name: queries_to_rank
    description: One row per exported row, with its query and its page.
  - name: rankings
    description: >
      One row per exported row: its best `candidate_depth` pages by exact MaxSim, their scores, and the score of
      its own page. A page is named by the lowest row that shows it.
  - name: barred_pages
    description: One row per exported query text and page that may answer it.
  - name: chosen_negatives
    description: One row per exported row and hard negative.

unit_tests:
  - name: a_translation_inherits_the_positives_of_every_query_that_became_it
    model: barred_pages
    given:
      - input: ref('numbered_rows')
        rows:
          - {query_id: a, normalized_query: price}
          - {query_id: b, normalized_query: cost}
          - {query_id: a_fr, normalized_query: prix, english_query_id: a}
          - {query_id: b_fr, normalized_query: prix, english_query_id: b}
      - input: ref('known_positives')
        rows:
          - {normalized_query: price, page_id: p}
          - {normalized_query: price, page_id: not_exported}
          - {normalized_query: cost, page_id: q}
          - {normalized_query: prix, page_id: copy_of_r}
      - input: ref('exported_pages')
        rows: [{copy_group: p, first_row_idx: 0}, {copy_group: q, first_row_idx: 1}, {copy_group: r, first_row_idx: 2}]
      - input: ref('copy_groups')
        rows: [{page_id: copy_of_r, copy_group: r}]
    expect:
      rows:
        - {normalized_query: price, page_number: 0}
        - {normalized_query: cost, page_number: 1}
        - {normalized_query: prix, page_number: 0}
        - {normalized_query: prix, page_number: 1}
        - {normalized_query: prix, page_number: 2}

  - name: negatives_are_the_best_unbarred_pages_below_the_positive
    model: chosen_negatives
    given:
      - input: ref('settings')
        rows: [{negatives: 2, margin: 0}]
      - &numbered_rows
        input: ref('numbered_rows')
        rows:
          - {query_id: a, row_idx: 0, normalized_query: q}
          - {query_id: b, row_idx: 1, normalized_query: r}
      - &barred_pages
        input: ref('barred_pages')
        rows: [{normalized_query: q, page_number: 0}, {normalized_query: q, page_number: 4}]
      - &exported_pages
        input: ref('exported_pages')
        rows: [{first_row_idx: 5, copy_group: g}, {first_row_idx: 7, copy_group: g}]
      - input: ref('rankings')
        rows:
          - {query_id: a, positive_scores: [8], page_numbers: [2, 0, 3, 4, 5, 7, 6], scores: [9, 8, 8, 7, 6, 5.5, 5]}
          - {query_id: b, positive_scores: "[null]", page_numbers: [2, 3], scores: [9, 8]}
    expect:
      rows:
        - {row_idx: 0, neg_row_idx: 5, score: 6}
        - {row_idx: 0, neg_row_idx: 6, score: 5}

  - name: the_margin_lowers_the_bar_for_a_negative_score_too
    model: chosen_negatives
    given:
      - input: ref('settings')
        rows: [{negatives: 4, margin: 0.1}]
      - *numbered_rows
      - *barred_pages
      - *exported_pages
      - input: ref('rankings')
        rows:
          - {query_id: a, positive_scores: [10], page_numbers: [2, 3], scores: [9.5, 8.5]}
          - {query_id: b, positive_scores: [-10], page_numbers: [2, 3, 4], scores: [-9.5, -10.5, -11.5]}
    expect:
      rows:
        - {row_idx: 0, neg_row_idx: 3}
        - {row_idx: 1, neg_row_idx: 4}
