-- One row per exported page, with its text: the source's, else the PDF's text layer, else what OCR read.
with pages as (
    select * from {{ ref('exported_pages') }}
),

ocr_texts as (
    select * from {{ ref('ocr_texts') }}
)

select
    pages.page_id,
    pages.first_row_idx as page_number,
    -- OCR ran only where the text layer is missing or next to empty.
    coalesce(pages.source_text, nullif(ocr_texts.ocr_text, ''), pages.text_layer, '') as text
from pages
left join ocr_texts using (page_id)
