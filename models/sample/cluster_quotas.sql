-- One row per cluster: its part of sample_size by water-filling. Quotas are equal, a small cluster gives what
-- it has, and the others share the shortfall, none above the upper share.
with clusters as (
    select
        cluster_id,
        pairs,
        coalesce({{ setting('sample_size') }}, sum(pairs) over ()) as wanted,
        least(pairs, {{ most_per_cluster(setting('sample_size')) }}) as capacity
    from {{ ref('cluster_sizes') }}
),

-- Filling every cluster up to this one's capacity still fits in the sample, so this one gives its all.
levels as (
    select
        *,
        sum(capacity) over up_to_here + capacity * (count(*) over () - count(*) over up_to_here) <= wanted as is_full
    from clusters
    window up_to_here as (order by capacity)
),

rest as (
    select
        *,
        wanted - sum(if(is_full, capacity, 0)) over () as to_share,
        count(*) over (partition by is_full) as sharers,
        row_number() over (partition by is_full order by pairs desc, cluster_id asc) as place
    from levels
)

select
    cluster_id,
    pairs,
    if(is_full, capacity, to_share // sharers + (place <= to_share % sharers)::int)::bigint as quota
from rest
