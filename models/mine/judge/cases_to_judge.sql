-- One row per pair and page that the judge reads. A translation shares the verdict on its English pair's positive.
{{ config(materialized='replace_view') }}

with pairs as (
    select * from {{ ref('selected_pairs') }}
    where {{ setting('judge') }} is not null
)

select
    pair_id,
    query,
    page_id,
    true as is_positive
from pairs
where english_query_id is null

union

select
    pair_id,
    pairs.query,
    candidates.page_id,
    false as is_positive
from {{ ref('hard_candidates') }} as candidates
inner join pairs using (pair_id)
