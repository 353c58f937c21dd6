-- One row per pair to locate that has both words and pages, with how far down its page may rank.
{{ config(materialized='replace_view') }}

with pairs as (
    select * from {{ ref('pairs_to_locate') }}
    where regexp_matches(query, '[^\s\p{Z}]')
),

documents as (
    select * from {{ ref('searched_documents') }}
)

select
    pairs.search,
    if(pairs.search = 'docmatix', {{ setting('docmatix_depth') }}, 1) as depth,
    pairs.pair_id,
    {{ strip_answer_prompts('pairs.query') }} as query,
    []::varchar[] as positive_page_ids
from pairs
semi join documents using (search, document_id)
