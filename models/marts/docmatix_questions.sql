-- A view, since it would repeat a hundred pages per question.
{{ config(materialized='view') }}

select
    source_row,
    query_id,
    query,
    {{ docid('positive') }} as positive_docid,
    positive_rank::bigint as positive_rank,
    list_transform(negatives, lambda page: {{ docid('page') }}) as negative_docids
from {{ ref('mined_questions') }}
