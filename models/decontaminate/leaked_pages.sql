-- One row per page that is a benchmark's page or a near-copy of one, with that page.
with benchmark_pages as (
    select * from {{ ref('benchmark_pages') }}
),

copy_groups as (
    select * from {{ ref('copy_groups') }}
),

leaked_groups as (
    select
        copy_groups.copy_group,
        min_by(benchmark_pages.page_id, benchmark_pages.origin) as benchmark_page_id,
        min(benchmark_pages.origin) as origin
    from benchmark_pages
    inner join copy_groups using (page_id)
    group by copy_groups.copy_group
)

select
    page_id,
    page_id as benchmark_page_id,
    origin
from benchmark_pages

union all

select
    copy_groups.page_id,
    leaked_groups.benchmark_page_id,
    leaked_groups.origin
from copy_groups
inner join leaked_groups using (copy_group)
anti join benchmark_pages using (page_id)
