-- One row per English pair that competes for the clustered sample, with the cluster of its page.
{{ config(materialized='replace_view') }}

with pairs as (
    select * from {{ ref('clean_pairs') }}
    where sample_name = 'clustered'
),

page_clusters as (
    select * from {{ ref('page_clusters') }}
)

select
    pairs.*,
    page_clusters.cluster_id
from pairs
inner join page_clusters using (page_id)
