-- One row per own or written pair on a usable page. Those of the published collections are taken as they are.
{{ config(materialized='replace_view') }}

select
    pool.*,
    pages.copy_group,
    [page_id] as positive_page_ids
from {{ ref('pool') }} as pool
inner join {{ ref('own_pages') }} as pages using (page_id)
where pool.defect is null and (pool.entry is not null or pool.written_by = 'model')
