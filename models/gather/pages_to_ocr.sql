-- One row per exported page that came without text.
{{ config(materialized='view') }}

with pages as (
    select * from {{ ref('exported_pages') }}
),

gathered_pages as (
    select * from {{ ref('gathered_pages') }}
)

select pages.page_id
from pages
semi join gathered_pages using (page_id)
where
    {{ setting('ocr') }}
    and pages.source_text is null
    -- The text layer of a scan often holds just a stamp or a page number.
    and length(regexp_replace(coalesce(pages.text_layer, ''), '[^\p{L}\p{N}]', '', 'g')) < 20
