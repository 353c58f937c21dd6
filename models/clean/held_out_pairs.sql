-- One row per pair that is on a held-out page, or that asks what such a pair asks.
{{ config(materialized='replace_view') }}

select
    pool.pair_id,
    if(pages.split is null, 'held_out_query', 'held_out') as outcome,
    coalesce(pages.split, queries.split) as detail
from {{ ref('pool') }} as pool
inner join {{ ref('held_out_queries') }} as queries using (loose_query)
left join {{ ref('held_out_pages') }} as pages using (page_id)
