-- One row per distinct query of the benchmarks, cleaned as the pool's queries are.
with vidore as (
    select
        dataset as benchmark,
        fields ->> 'query' as query
    from {{ ref('source_rows') }}
    where part = 'benchmark'
),

queries as (
    select * from vidore
    union all by name
    select * from {{ ref('own_benchmark_rows') }}
),

cleaned as (
    select
        benchmark,
        {{ strip_answer_prompts('query') }} as query
    from queries
)

select
    {{ normalize('query') }} as normalized_query,
    min(benchmark) as benchmark
from cleaned
where normalized_query <> ''
group by normalized_query
