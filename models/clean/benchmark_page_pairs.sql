-- One row per pair whose page is in a benchmark, or is a copy of one that is.
{{ config(materialized='replace_view') }}

select
    pool.pair_id,
    'benchmark_page' as outcome,
    leaked_pages.origin as detail
from {{ ref('pool') }} as pool
inner join {{ ref('leaked_pages') }} as leaked_pages using (page_id)
