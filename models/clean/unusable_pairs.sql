-- One row per pair that has no query, or no page that can be used.
{{ config(materialized='replace_view') }}

select
    pair_id,
    defect as outcome,
    detail
from {{ ref('pool') }}
where defect is not null
