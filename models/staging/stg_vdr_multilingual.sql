with pairs as (
    {{ source_rows('vdr_multilingual_%') }}
)

select
    dataset as source_dataset,
    source_row,
    fields ->> 'id' as original_id,
    fields ->> 'query' as query,
    page_ids[1] as page_id
from pairs
