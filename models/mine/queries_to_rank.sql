-- One row per selected pair, as the retrieval step takes it.
{{ config(materialized='replace_view') }}

select
    pair_id,
    query,
    [page_id] as positive_page_ids
from {{ ref('selected_pairs') }}
