-- One row per exported row, as the retrieval step takes it.
{{ config(materialized='view') }}

select
    query_id,
    query,
    [page_id] as positive_page_ids
from {{ ref('numbered_rows') }}
