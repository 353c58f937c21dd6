-- One row per query and page that any source says answers it, whatever later becomes of that pair.
with pool as (
    select * from {{ ref('pool') }}
    where normalized_query <> ''
),

answers as (
    select
        normalized_query,
        unnest(list_append(coalesce(related_page_ids, []), page_id)) as page_id
    from pool
)

select distinct
    normalized_query,
    page_id
from answers
where page_id is not null
