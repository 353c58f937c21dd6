models:
  - name: sources_in_use
    description: One row per source of this build, with its priority among duplicates and its licence.
  - name: source_pairs
    description: One row per pair of any source, as staged.
  - name: pool
    description: >
      One row per source pair, with its query stripped of answer prompts, its `normalized_query` and its
      `query_id`. `defect` marks a pair without a query or a page, and says why.
  - name: pool_faults
    description: One row per reason why the pool cannot be built on. Any row stops the build.
  - name: pages
    description: One row per distinct page of any source, with where its bytes lie.
  - name: known_positives
    description: One row per normalised query and page that any source gives for it, before dedup and sampling.
  - name: duplicate_pairs
    description: One row per pair that repeats another's normalised query and page, with the pair that survives.
  - name: unique_pairs
    description: One row per distinct normalised query and page.

unit_tests:
  - name: queries_are_cleaned_and_normalised
    model: pool
    given:
      - input: ref('answer_prompts')
      - input: ref('sources_in_use')
        rows: [{source_dataset: s, lang: en}]
      - input: ref('source_pairs')
        rows:
          - {source_dataset: s, page_id: p, query: "Who won?\nEnsure brevity in your answer. "}
          - {source_dataset: s, page_id: p, query: "Why say: Answer briefly."}
          - {source_dataset: s, page_id: p, query: "Add them:\n2 + 2"}
          - {source_dataset: s, page_id: p, query: "¿“Größe”\u00A0 \uFB01nal, \uFF12\uFF10 cafe\u0301?"}
          - {source_dataset: s, page_id: p, query: " ?\t"}
          - {source_dataset: s, page_id: p, query: null}
          - {source_dataset: s, page_id: null, query: "Where?"}
    expect:
      rows:
        - {normalized_query: who won, defect: null}
        - {normalized_query: "why say: answer briefly", defect: null}
        - {normalized_query: "add them: 2 + 2", defect: null}
        - {normalized_query: "grösse final, 20 café", defect: null}
        - {normalized_query: "", defect: empty_query}
        - {normalized_query: "", defect: empty_query}
        - {normalized_query: where, defect: missing_page}

  - name: the_first_source_survives_then_the_lowest_id
    model: duplicate_pairs
    given:
      - input: ref('pool')
        rows:
          - {pair_id: late_source, query_id: x, source_dataset: b, priority: 2, original_id: "1"}
          - {pair_id: ten, query_id: x, source_dataset: a, priority: 1, original_id: "10"}
          - {pair_id: nine, query_id: x, source_dataset: a, priority: 1, original_id: "9"}
          - {pair_id: alone, query_id: y, source_dataset: b, priority: 2, original_id: "2"}
          - {pair_id: empty, query_id: y, source_dataset: a, priority: 1, original_id: "3", defect: empty_query}
    expect:
      rows:
        - {pair_id: ten, duplicate_of: a 9}
        - {pair_id: late_source, duplicate_of: a 9}

  - name: every_page_that_a_source_gives_is_known
    model: known_positives
    given:
      - input: ref('pool')
        rows:
          - {normalized_query: q, page_id: a, related_page_ids: [a, b]}
          - {normalized_query: q, page_id: c}
          - {normalized_query: r, page_id: null, related_page_ids: [d]}
    expect:
      rows:
        - {normalized_query: q, page_id: a}
        - {normalized_query: q, page_id: b}
        - {normalized_query: q, page_id: c}
        - {normalized_query: r, page_id: d}
