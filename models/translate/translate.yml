models:
  - name: translation_requests
    description: One row per English pair to translate, spares included, and language.
  - name: raw_translations
    description: One row per distinct query and language, with the translator's output and its detected language.
  - name: judged_translations
    description: One row per distinct query and language, with its `defect` if the output is no translation.
  - name: checked_translations
    description: One row per attempted translation, with its `defect` if it cannot be used.
  - name: kept_translations
    description: One row per translation that will be exported.
  - name: translation_shortfalls
    description: One row per language with fewer than `translated_queries` translations, and why.

unit_tests:
  - name: translations_are_decontaminated_and_deduplicated
    model: checked_translations
    given:
      - input: ref('translation_requests')
        rows:
          - {query_id: good, query: a, language: French, copy_group: p, place: 1, source_dataset: s, original_id: "1"}
          - {query_id: repeat, query: b, language: French, copy_group: p, place: 2}
          - {query_id: other_page, query: b, language: French, copy_group: q, place: 3}
          - {query_id: leak, query: c, language: French, copy_group: p, place: 4}
          - {query_id: copy, query: d, language: French, copy_group: p, place: 5}
          - {query_id: spanish, query: e, language: French, copy_group: p, place: 6}
          - {query_id: held_out, query: f, language: French, copy_group: p, place: 7}
      - input: ref('judged_translations')
        rows:
          - {query: a, language: French, normalized_translation: quel prix}
          - {query: b, language: French, normalized_translation: quel prix}
          - {query: c, language: French, normalized_translation: où est-il}
          - {query: d, language: French, normalized_translation: d}
          - {query: e, language: French, defect: wrong_language, detail: es}
          - {query: f, language: French, normalized_translation: qui}
      - input: ref('held_out_queries')
        rows: [{loose_query: qui, split: test}]
      - input: ref('benchmark_queries')
        rows: [{loose_query: ouestil, benchmark: v3}]
      - input: ref('sampled_pairs')
        rows: [{normalized_query: d, copy_group: p, source_dataset: s, original_id: "5"}]
    expect:
      rows:
        - {query_id: good, defect: null, detail: null}
        - {query_id: repeat, defect: duplicate, detail: s 1}
        - {query_id: other_page, defect: null, detail: null}
        - {query_id: leak, defect: benchmark_query, detail: v3}
        - {query_id: copy, defect: duplicate, detail: s 5}
        - {query_id: spanish, defect: wrong_language, detail: es}
        - {query_id: held_out, defect: held_out_query, detail: test}

  - name: a_spare_from_the_same_cluster_replaces_a_dropped_translation
    model: kept_translations
    given:
      - input: ref('settings')
        rows: [{translated_queries: 2}]
      - input: ref('checked_translations')
        rows:
          - {query_id: a, lang: fr, cluster_id: 0, place: 1}
          - {query_id: b, lang: fr, cluster_id: 1, place: 2, defect: empty_translation}
          - {query_id: c, lang: fr, cluster_id: 0, place: 3}
          - {query_id: d, lang: fr, cluster_id: 1, place: 4}
    expect:
      rows: [{query_id: a}, {query_id: d}]
