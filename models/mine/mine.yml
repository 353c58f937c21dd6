# Each layout has its own `search`: `published` ranks the pages of the selected pairs, and `corpus` all selected pages.
models:
  - name: queries_to_rank
    description: One row per selected pair, with its query and its page.
  - name: pages_to_rank
    description: One row per search and page, with its text.
  - name: rankings
    description: >
      One row per search and pair: the `page_key` of its best `candidate_depth` pages by exact MaxSim, their scores, and
      the score of its own page.
    data_tests:
      - unique: {name: rankings_are_unique, arguments: {column_name: "(search, pair_id)"}}
  - name: known_positives
    description: One row per query, in its loose form, and page that any source gives for it, before dedup and sampling.
  - name: barred_pages
    description: One row per search and pair, with the retrieved pages that may answer it or repeat a better one.
  - name: allowed_candidates
    description: One row per search, pair and retrieved page that may be its negative, whatever its score.
  - name: search_audits
    description: >
      One row per search (`checks`, `corpus`, `published`) with its `method`. For a shortlist, also its pages per query
      and the `agreement` of the audited queries' negatives with those of exact search.
  - name: unsearchable_pages
    description: One row per page without text, if the retriever reads only text.
  - name: hard_candidates
    description: One row per search, pair and best such page below the positive, for the judge or as a negative.
  - name: chosen_negatives
    description: One row per search, pair and hard negative.
  - name: positive_ranks
    description: One row per search and pair, with the score and the rank of its own page.

unit_tests:
  - name: a_translation_inherits_the_positives_of_every_query_that_became_it
    model: barred_pages
    given:
      - input: ref('selected_pairs')
        rows:
          - {pair_id: a, query_id: a, loose_query: price}
          - {pair_id: b, query_id: b, loose_query: cost}
          - {pair_id: a_fr, query_id: a_fr, loose_query: prix, english_query_id: a}
          - {pair_id: b_fr, query_id: b_fr, loose_query: prix, english_query_id: b}
      - input: ref('known_positives')
        rows:
          - {loose_query: price, page_id: p}
          - {loose_query: price, page_id: not_selected}
          - {loose_query: cost, page_id: q}
          - {loose_query: prix, page_id: copy_of_r}
      - input: ref('selected_pages')
        rows:
          - {copy_group: p, page_key: 1}
          - {copy_group: q, page_key: 2}
          - {copy_group: r, page_key: 3}
          - {copy_group: s, page_key: 4}
          - {copy_group: s, page_key: 5}
      - input: ref('copy_groups')
        rows: [{page_id: copy_of_r, copy_group: r}]
      - input: ref('rankings')
        rows:
          - {search: corpus, pair_id: a, page_keys: [1, 2, 3, 4]}
          - {search: corpus, pair_id: b, page_keys: [5, 4, 3, 2, 1]}
          - {search: corpus, pair_id: a_fr, page_keys: [1, 2, 3, 4]}
    expect:
      rows:
        - {pair_id: a, page_keys: [1]}
        - {pair_id: b, page_keys: [2, 4]}
        - {pair_id: a_fr, page_keys: [1, 2, 3]}

  - name: negatives_are_the_best_below_the_margin_also_of_a_negative_score
    model: hard_candidates
    given:
      - input: ref('settings')
        rows: [{negatives: 2, margin: 0.1}]
      - input: ref('selected_pages')
        rows: [{page_key: 2, page_id: p}, {page_key: 3, page_id: q}, {page_key: 4, page_id: r}, {page_key: 5, page_id: s}]
      - input: ref('marked_pages')
        rows: [{pair_id: b, page_key: 4}]
      - input: ref('allowed_candidates')
        format: csv
        rows: |
          pair_id,positive_score,candidate_rank,page_key,score
          a,10,1,2,9.5
          a,10,2,3,8.5
          a,10,3,4,8
          a,10,4,5,7
          b,-10,1,2,-10.5
          b,-10,2,3,-11.5
          b,-10,3,4,-12
          c,,1,2,1
    expect:
      rows:
        - {pair_id: a, page_id: q}
        - {pair_id: a, page_id: r}
        - {pair_id: b, page_id: q}

  - name: a_page_whose_pairs_the_judge_dropped_is_a_negative_only_in_the_corpus
    model: chosen_negatives
    given:
      - input: ref('settings')
        rows: [{negatives: 1}]
      - input: ref('selected_pairs')
        rows: [{pair_id: a, page_id: p}, {pair_id: dropped, page_id: orphan}]
      - input: ref('marked_pages')
        rows: [{pair_id: a, page_id: marked}]
      - input: ref('rejection_faults')
        rows: []
      - input: ref('rejected_pairs')
        rows: [{pair_id: dropped, outcome: page_does_not_answer}]
      - input: ref('own_document_pages')
        rows: [{page_id: orphan}]
      - input: ref('verdicts')
        rows:
          - {pair_id: a, page_id: answering, is_positive: false, answers: true}
          - {pair_id: a, page_id: unread, is_positive: false, answers: null}
      - input: ref('hard_candidates')
        format: csv
        rows: |
          search,pair_id,page_id,candidate_rank
          published,a,answering,1
          published,a,orphan,2
          published,a,unread,3
          corpus,a,marked,1
          corpus,a,orphan,2
          corpus,a,unread,3
          corpus,dropped,p,1
    expect:
      rows:
        - {search: published, pair_id: a, page_id: unread}
        - {search: corpus, pair_id: a, page_id: orphan}

  - name: every_page_that_a_source_gives_is_known
    model: known_positives
    given:
      - input: ref('pool')
        rows:
          - {loose_query: q, page_id: a, related_page_ids: [a, b]}
          - {loose_query: q, page_id: c}
          - {loose_query: r, page_id: null, related_page_ids: [d]}
    expect:
      rows:
        - {loose_query: q, page_id: a}
        - {loose_query: q, page_id: b}
        - {loose_query: q, page_id: c}
        - {loose_query: r, page_id: d}
