-- One row per question of raw Docmatix, as a source of pairs.
{{ config(materialized='view') }}

select
    source_dataset,
    source_row,
    original_id,
    query,
    page_id,
    related_page_ids,
    defect
from {{ ref('found_pages') }}
where corpus = 'docmatix'
