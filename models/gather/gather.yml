models:
  - name: selected_pairs
    description: >
      One row per sampled pair or kept translation. `source_pair_id` is the pair's row in `pool`, which for a translation
      is that of its English pair.
    columns:
      - {name: pair_id, data_tests: [unique]}
  - name: selected_pages
    description: One row per page that may be exported. `is_positive` marks the pages of the selected pairs.
    columns:
      - {name: page_id, data_tests: [unique]}
  - name: gathered_pages
    description: One row per selected page, once it is in the page store, with its size there.
  - name: pages_to_ocr
    description: >
      One row per selected page that shows writing for which it has no text. Empty if `ocr` is off. Of a PDF's page,
      `file_pages` tells how its text layer compares with its ink: `lost_letters` are garbled, `pictured_letters` are
      an estimate of those in images and outlines, `is_scan` is a page-sized image that the layer does not spell out,
      and `layer_lines` are the sound lines with their places.
  - name: ocr_texts
    description: One row per such page, with its whole text, and its `unread_lines` in a script that OCR lacks.
  - name: unread_page_counts
    description: One row if any page has such lines. The build prints it.
  - name: page_texts
    description: One row per selected page, with its text.

unit_tests:
  - name: only_pages_with_writing_beyond_their_text_are_read_by_ocr
    model: pages_to_ocr
    given:
      - input: ref('settings')
        rows: [{ocr: true}]
      - input: ref('selected_pages')
        rows:
          - {page_id: from_source, source_text: short}
          - {page_id: image}
          - {page_id: title, path: a, file_row: 0, text_layer: Part 2}
          - {page_id: photo, path: a, file_row: 1, text_layer: "- 12 -"}
          - {page_id: garbled, path: a, file_row: 2, text_layer: Annual report of the water board}
          - {page_id: with_logo, path: a, file_row: 3, text_layer: &long "{{ 'word ' * 50 }}"}
          - {page_id: stamped, path: a, file_row: 4, text_layer: *long}
      - input: ref('file_pages')
        rows:
          - {page_id: title, path: a, file_row: 0, has_pictures: false}
          - {page_id: photo, path: a, file_row: 1, has_pictures: true}
          - {page_id: garbled, path: a, file_row: 2, lost_letters: 12}
          - {page_id: with_logo, path: a, file_row: 3, has_pictures: true, pictured_letters: 30}
          - {page_id: stamped, path: a, file_row: 4, has_pictures: true, pictured_letters: 30, is_scan: true}
      - input: ref('gathered_pages')
        format: csv
        rows: |
          page_id
          from_source
          image
          title
          photo
          garbled
          with_logo
          stamped
    expect:
      rows: [{page_id: image}, {page_id: photo}, {page_id: garbled}, {page_id: stamped}]

  - name: a_leak_and_its_duplicates_lend_no_text_to_their_page
    model: selected_pages
    given:
      - input: ref('settings')
        format: sql
        rows: select ['corpus'] as layouts
      - input: ref('selected_pairs')
        rows: [{page_id: p}, {page_id: q}]
      - input: ref('own_document_pages')
        rows: [{page_id: q}, {page_id: unlabelled}, {page_id: leaked}, {page_id: held_out}]
      - input: ref('held_out_pages')
        rows: [{page_id: held_out}]
      - input: ref('leaked_pages')
        rows: [{page_id: leaked}]
      - input: ref('copy_groups')
        rows: [{page_id: p, copy_group: g}]
      - input: ref('pages')
        rows: [{page_id: p}, {page_id: q}, {page_id: unlabelled}, {page_id: leaked}, {page_id: held_out}]
      - input: ref('clean_pairs')
        rows:
          - {normalized_query: clean, copy_group: g}
          - {normalized_query: clean, copy_group: q}
          - {normalized_query: also on a leaked copy, copy_group: q}
      - input: ref('pool')
        rows:
          - {page_id: p, normalized_query: clean}
          - {page_id: p, normalized_query: in a benchmark, source_text: the answer}
          - {page_id: p, normalized_query: also on a leaked copy, source_text: the answer}
          - {page_id: q, normalized_query: in a benchmark, source_text: the answer, priority: 1}
          - {page_id: q, normalized_query: clean, source_text: the title, priority: 2}
          - {page_id: unlabelled, normalized_query: "", source_text: its own, defect: empty_query}
    expect:
      rows:
        - {page_id: p, is_positive: true, source_text: null}
        - {page_id: q, is_positive: true, source_text: the title}
        - {page_id: unlabelled, is_positive: false, source_text: its own}
