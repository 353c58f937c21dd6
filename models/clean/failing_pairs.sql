-- One row per pair that is dropped for the first check that it fails. Users' own are only flagged, by default.
{{ config(materialized='replace_view') }}

select
    pair_id,
    checks.outcome,
    checks.detail
from {{ ref('failed_checks') }} as checks
inner join {{ ref('pairs_to_check') }} as pairs using (pair_id)
where pairs.written_by = 'model' or {{ setting('query_checks') }} = 'all'
qualify row_number() over (partition by pair_id order by checks.place) = 1
