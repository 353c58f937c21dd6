-- One row per pair that repeats the query and page of a pair from an earlier source, or with a lower id.
with pairs as (
    select * from {{ ref('pool') }}
    where defect is null
),

repeated as (
    select query_id from pairs
    group by query_id
    having count(*) > 1
)

select
    pairs.pair_id,
    first_value(pairs.source_dataset || ' ' || pairs.original_id) over by_precedence as duplicate_of
from pairs
semi join repeated using (query_id)
window
    by_precedence as (
        partition by pairs.query_id
        order by pairs.priority, {{ natural_order('pairs.original_id') }}, pairs.query, pairs.source_row
    )
qualify row_number() over by_precedence > 1
