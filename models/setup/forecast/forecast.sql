-- One row per step of a build that fits the disk, with its items and what they will cost.
-- depends_on: {{ ref('forecast_faults') }}
{{ config(materialized='table', contract={'enforced': true}, post_hook='{{ copy_to_parquet() }}') }}

select * from {{ ref('forecast_costs') }}
order by place
