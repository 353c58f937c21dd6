models:
  - name: numbered_rows
    description: One row per exported row, sampled or translated, with its `row_idx`.
  - name: vdr_outcomes
    description: One row per source pair or attempted translation. `pair_outcomes` describes the columns.
  - name: exported_pages
    description: One row per page that an exported row shows, with the lowest such row.
  - name: gathered_pages
    description: One row per exported page, once it is in the page store, with its size there.
  - name: pages_to_ocr
    description: One row per exported page that came without text. Empty if `ocr` is off.
  - name: ocr_texts
    description: One row per such page, with the text that OCR read.
  - name: page_texts
    description: One row per exported page, with its text. `page_number` is the lowest row that shows it.

unit_tests:
  - name: only_pages_without_text_are_read_by_ocr
    model: pages_to_ocr
    given:
      - input: ref('settings')
        rows: [{ocr: true}]
      - input: ref('exported_pages')
        rows:
          - {page_id: from_source, source_text: short}
          - {page_id: from_pdf, text_layer: Annual report of the water board}
          - {page_id: scan, text_layer: "- 12 -"}
          - {page_id: image}
      - input: ref('gathered_pages')
        rows: [{page_id: from_source}, {page_id: from_pdf}, {page_id: scan}, {page_id: image}]
    expect:
      rows: [{page_id: scan}, {page_id: image}]
