-- One row per pair drawn for the clustered sample: each cluster's quota, mixed towards source_weights.
-- depends_on: {{ ref('share_faults') }}
with pairs as (
    select
        *,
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
    from pairs
    group by source_dataset
),

-- Sources take turns, a heavier one more often (Sainte-Laguë), and one that runs out leaves room to the rest.
turns as (
    select
        pairs.*,
        if(
            {{ setting('source_weights') }} is null,
            0,
            (row_number() over (partition by pairs.cluster_id, pairs.source_dataset order by pairs.lot) - 0.5)
            / nullif(weights.weight, 0)
        ) as turn
    from pairs
    inner join weights using (source_dataset)
)

select turns.* exclude (turns.lot, turns.turn)
from turns
inner join quotas using (cluster_id)
qualify row_number() over (partition by turns.cluster_id order by turns.turn nulls last, turns.lot) <= quotas.quota
