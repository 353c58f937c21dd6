-- One row per benchmark, with how many distinct queries and pages it keeps out. The build prints them.
-- depends_on: {{ ref('benchmark_faults') }}
{{ config(post_hook='{{ print_messages() }}') }}

with contents as (
    select
        source_dataset,
        query
    from {{ ref('pairs') }}
    where role = 'benchmark'
    union all by name
    select
        source_dataset,
        page_id
    from {{ ref('document_pages') }}
    where role = 'benchmark'
)

select
    {{ benchmark_name('source_dataset') }} as benchmark,
    count(distinct query) as queries,
    count(distinct page_id) as pages,
    format(
        'The benchmark {} has {} {} and {} {}.',
        benchmark, queries, if(queries = 1, 'query', 'queries'), pages, if(pages = 1, 'page', 'pages')
    ) as message
from contents
group by benchmark
