# The Docmatix-IR recipe, which `find_pages` applies to own data too.
models:
  - name: document_pages
    description: One row per page of each Docmatix document or own file that is searched.
  - name: documents
    description: One row per such document, with its pages as lists.
  - name: searched_pages
    description: One row per distinct page of each searched `corpus`, which is `docmatix` or `own`.
  - name: document_questions
    description: One row per question that names a document but no page, with how deep its page may rank.
  - name: questions_to_rank
    description: One row per such question that is not blank.
  - name: document_rankings
    description: One row per ranked question, with the best pages of its whole corpus by `dense_retriever`.
  - name: found_pages
    description: One row per question of a document, with its page or the `defect` `too_unspecific`.
  - name: rebuilt_docmatix_pairs
    description: One row per question of raw Docmatix. Empty unless `rebuild_docmatix` is set.
  - name: own_pairs
    description: One row per own pair, with its page.

unit_tests:
  - name: the_positive_is_the_best_retrieved_page_of_the_own_document
    model: found_pages
    given:
      - input: ref('document_questions')
        rows:
          - {corpus: docmatix, source_dataset: s, source_row: 0, document_id: 7}
          - {corpus: docmatix, source_dataset: s, source_row: 1, document_id: 7}
          - {corpus: docmatix, source_dataset: s, source_row: 2, document_id: 7}
          - {corpus: docmatix, source_dataset: s, source_row: 3, document_id: 8}
      - input: ref('documents')
        rows:
          # Its last page also occurs in an earlier document.
          - {corpus: docmatix, document_id: 7, page_indexes: [0, 1, 2], page_ids: [a, b, c], page_numbers: [70, 71, 20]}
      - input: ref('document_rankings')
        rows:
          - {query_id: "s:0", page_numbers: [10, 71, 70]}
          - {query_id: "s:1", page_numbers: [10, 11, 20]}
          - {query_id: "s:2", page_numbers: [10, 11, 12]}
    expect:
      rows:
        - {source_row: 0, page_id: b, page_index: 1, positive_rank: 2, defect: null}
        - {source_row: 1, page_id: c, page_index: 2, positive_rank: 3, defect: null}
        - {source_row: 2, page_id: null, page_index: null, positive_rank: null, defect: too_unspecific}
        - {source_row: 3, page_id: null, page_index: null, positive_rank: null, defect: null}
