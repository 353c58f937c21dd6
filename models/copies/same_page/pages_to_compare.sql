-- One row per page among the candidates, with where it lies.
{{ config(materialized='replace_view') }}

with candidates as (
    select unnest([page_id, other_page_id]) as page_id from {{ ref('copy_candidates') }}
)

select {{ page_location() }}
from {{ ref('pages') }} as pages
semi join candidates using (page_id)
