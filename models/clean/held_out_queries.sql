-- One row per query on a held-out page, in its loose form, whatever becomes of its pair.
select
    pool.loose_query,
    min(pages.split) as split
from {{ ref('pool') }} as pool
inner join {{ ref('held_out_pages') }} as pages using (page_id)
where pool.loose_query <> ''
group by pool.loose_query
