with pages as (
    select page_number, row_number() over () - 1 as position from {{ ref('page_texts') }}
),

retrieved as (
    select query_id, place, (hash(query_id) % 1000003 + 7 * place)::bigint % (select count(*) from pages) as position
    from {{ ref('queries_to_rank') }}, range(100) as places (place)
),

lists as (
    select query_id, list(page_number) as page_numbers
    from retrieved inner join pages using (position)
    group by query_id
)

select
    query_id,
    [(20 - hash(query_id) % 10 / 10)::float] as positive_scores,
    page_numbers,
    [(20 - place / 20 - hash(place, query_id) % 100000 / 1e7)::float for place in range(100)] as scores
from lists
