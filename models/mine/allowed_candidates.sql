-- One row per search, pair and retrieved page that is not barred.
{{ config(materialized='replace_view') }}

with candidates as (
    select
        rankings.search,
        rankings.pair_id,
        rankings.positive_scores[1] as positive_score,
        barred.page_keys as barred_keys,
        unnest(rankings.page_keys) as page_key,
        unnest(rankings.scores) as score,
        generate_subscripts(rankings.scores, 1) as candidate_rank
    from {{ ref('rankings') }} as rankings
    left join {{ ref('barred_pages') }} as barred using (search, pair_id)
)

select * exclude (barred_keys)
from candidates
where list_contains(barred_keys, page_key) is not true
