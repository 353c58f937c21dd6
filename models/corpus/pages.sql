-- One row per distinct page, with one of the places where it lies.
{{ config(materialized='table') }}

with in_datasets as (
    select
        path,
        file_row,
        image_column,
        generate_subscripts(pages, 1) - 1 as image_index,
        unnest(pages, max_depth := 2) -- noqa: AL03
    from {{ ref('source_rows') }}
),

places as (
    select * from in_datasets
    union all by name
    select * from {{ ref('file_pages') }}
)

select
    page_id,
    path,
    file_row,
    image_column,
    image_index,
    text_layer,
    fingerprint,
    contrast,
    -- A benchmark may hold an empty page, so this is not among the defects of file_pages.
    if(is_blank, 'blank_page', defect) as defect,
    if(is_blank, 'nothing on it can be seen', reason) as reason
from places
where page_id is not null
-- Two PDFs can show the same picture with different text layers. The fuller one is kept.
qualify
    row_number() over (
        partition by page_id order by -length(text_layer) nulls last, text_layer, path, file_row, image_index
    ) = 1
