select
    dataset as source_dataset,
    source_row,
    coalesce(id, source_row::varchar) as original_id,
    query,
    file_id,
    page_number,
    text as source_text,
    coalesce(lang, language) as lang,
    origin || coalesce(' (' || file || ')', '') as origin,
    defect,
    reason
from {{ ref('own_page_choices') }}
where part = 'pairs'
