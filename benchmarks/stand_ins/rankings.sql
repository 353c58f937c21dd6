with pages as (
    select page_key, row_number() over () - 1 as position from {{ ref('pages_to_rank') }}
),

retrieved as (
    select pair_id, place, (hash(pair_id) % 1000003 + 7 * place)::bigint % (select count(*) from pages) as position
    from {{ ref('queries_to_rank') }}, range(100) as places (place)
),

lists as (
    select pair_id, list(page_key) as page_keys
    from retrieved inner join pages using (position)
    group by pair_id
)

select
    'published' as search,
    pair_id,
    [(20 - hash(pair_id) % 10 / 10)::float] as positive_scores,
    page_keys,
    null::struct(shortlist bigint, audited_queries bigint, agreement double) as audit,
    [(20 - place / 20 - hash(place, pair_id) % 100000 / 1e7)::float for place in range(100)] as scores
from lists
