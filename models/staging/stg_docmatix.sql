with documents as (
    {{ source_rows('docmatix_ir', 'corpus') }}
)

select
    source_row as example_idx,
    page_ids,
    fields ->> '$.texts[*].user' as questions
from documents
