-- One row per distinct pair whose query is in no benchmark: what the samples are drawn from.
with pairs as (
    select * from {{ ref('unique_pairs') }}
),

benchmark_queries as (
    select * from {{ ref('benchmark_queries') }}
)

select pairs.*
from pairs
anti join benchmark_queries using (normalized_query)
