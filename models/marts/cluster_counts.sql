with cluster_sizes as (
    select * from {{ ref('cluster_sizes') }}
),

sampled as (
    select
        cluster_id,
        count(*) as pairs
    from {{ ref('clustered_sample') }}
    group by cluster_id
),

exported as (
    select
        cluster_id,
        count(*) as pairs
    from {{ ref('train_pairs') }}
    group by cluster_id
)

select
    cluster_id,
    coalesce(cluster_sizes.pairs, 0) as pool_pairs,
    coalesce(sampled.pairs, 0) as sampled_pairs,
    coalesce(exported.pairs, 0) as exported_pairs,
    exported_pairs / sum(exported_pairs) over () as share,
    sampled_pairs / nullif(sum(sampled_pairs) over (), 0) as sample_share
from cluster_sizes
full join sampled using (cluster_id)
full join exported using (cluster_id)
order by cluster_id
