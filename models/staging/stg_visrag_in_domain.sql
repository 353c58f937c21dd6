with pairs as (
    {{ source_rows('visrag_in_domain') }}
)

select
    dataset as source_dataset,
    source_row,
    source_row::varchar as original_id,
    fields ->> 'query' as query,
    page_ids[1] as page_id
from pairs
