-- One row per pair whose query also occurs in a benchmark.
{{ config(materialized='replace_view') }}

select
    pool.pair_id,
    'benchmark_query' as outcome,
    benchmark_queries.benchmark as detail
from {{ ref('pool') }} as pool
inner join {{ ref('benchmark_queries') }} as benchmark_queries using (loose_query)
