-- One row per distinct query and page.
-- depends_on: {{ ref('pool_faults') }}
{{ config(materialized='view') }}

with pool as (
    select * from {{ ref('pool') }}
),

duplicate_pairs as (
    select * from {{ ref('duplicate_pairs') }}
)

select
    pool.query_id,
    pool.pair_id,
    pool.source_dataset,
    pool.original_id,
    pool.query,
    pool.normalized_query,
    pool.lang,
    pool.page_id,
    pool.sample_name
from pool
anti join duplicate_pairs using (pair_id)
where pool.defect is null
