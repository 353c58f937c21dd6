-- One row per source pair that will be exported.
{{ config(materialized='replace_view') }}

with multilingual as (
    select * from {{ ref('multilingual_sample') }}
),

page_clusters as (
    select * from {{ ref('page_clusters') }}
)

select * from {{ ref('clustered_sample') }}
union all by name
select
    multilingual.*,
    page_clusters.cluster_id
from multilingual
inner join page_clusters using (page_id)
