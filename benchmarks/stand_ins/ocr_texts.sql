select page_id, repeat(page_id || ' ', 40) as ocr_text from {{ ref('pages_to_ocr') }}
