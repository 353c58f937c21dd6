-- One row per leak to show, with the benchmark's query or page that it matched.
with leaks as (
    select * from {{ ref('pair_outcomes') }}
    where outcome in ('benchmark_query', 'benchmark_page')
    qualify row_number() over (partition by outcome order by {{ stable_hash('report', 'pair_id') }}) <= 30
)

select
    leaks.outcome,
    leaks.source_dataset,
    leaks.original_id,
    leaks.query,
    leaks.detail as benchmark,
    benchmark_queries.benchmark_query,
    leaked_pages.page_id,
    leaked_pages.benchmark_page_id
from leaks
left join {{ ref('benchmark_queries') }} as benchmark_queries
    on {{ normalize('leaks.query') }} = benchmark_queries.normalized_query
left join {{ ref('leaked_pages') }} as leaked_pages
    on leaks.page_id = leaked_pages.page_id and leaks.outcome = 'benchmark_page'
