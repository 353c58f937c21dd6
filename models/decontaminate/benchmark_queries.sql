-- One row per distinct query of the benchmarks, cleaned as the pool's queries are.
with queries as (
    select
        dataset as benchmark,
        fields ->> 'query' as query
    from {{ ref('source_rows') }}
    where contains(part, 'benchmark')
    union all
    select
        dataset as benchmark,
        query
    from {{ ref('own_rows') }}
    where part = 'benchmark'
),

cleaned as (
    select
        benchmark,
        {{ strip_answer_prompts('query') }} as query
    from queries
)

select
    {{ normalize('query') }} as normalized_query,
    min_by(query, (benchmark, query)) as benchmark_query,
    min(benchmark) as benchmark
from cleaned
where normalized_query <> ''
group by normalized_query
