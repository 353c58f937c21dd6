-- One row per pair drawn for the clustered sample: each cluster's quota, mixed towards source_weights.
-- depends_on: {{ ref('share_faults') }}
with lots as (
    select
        query_id,
        cluster_id,
        source_dataset,
        {{ stable_hash('sample', 'query_id') }} as lot
    from {{ ref('clustered_pairs') }}
),

quotas as (
    select * from {{ ref('cluster_quotas') }}
),

-- Own data beside the published mix has no weight, and aims to give all that it has.
weights as (
    select
        source_dataset,
        coalesce(map_extract_value({{ setting('source_weights') }}, source_dataset), count(*)) as weight
    from lots
    group by source_dataset
),

-- In each cluster, each source lines up as many pairs as could be drawn.
queues as (
    select
        lots.*,
        quotas.quota,
        row_number() over (partition by lots.cluster_id, lots.source_dataset order by lots.lot) as place
    from lots
    inner join quotas using (cluster_id)
    qualify place <= quotas.quota
),

-- Sources take turns, a heavier one more often (Sainte-Laguë), and one that runs out leaves room to the rest.
drawn as (
    select
        queues.query_id,
        if({{ setting('source_weights') }} is null, 0, (queues.place - 0.5) / nullif(weights.weight, 0)) as turn
    from queues
    inner join weights using (source_dataset)
    qualify row_number() over (partition by queues.cluster_id order by turn nulls last, queues.lot) <= queues.quota
)

select pairs.*
from {{ ref('clustered_pairs') }} as pairs
semi join drawn using (query_id)
