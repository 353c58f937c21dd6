select
    source_dataset,
    source_row,
    coalesce(id, source_row::varchar) as original_id,
    query,
    file_id,
    page_number,
    text as source_text,
    coalesce(regexp_replace(lower(lang), '[-_].*', ''), 'en') as lang,
    origin
from {{ ref('own_rows') }}
