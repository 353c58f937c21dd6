-- One row per page to write for, if `written_queries` names a number, which is then spread over their clusters.
{{ config(materialized='replace_view') }}

select
    {{ page_location() }},
    true as is_fitted
from {{ ref('own_pages') }} as pages
semi join {{ ref('page_samples') }} using (page_id)
where {{ setting('written_queries') }} is not null
