-- One row per entry of `evaluate`, in its order. The others are compared with the first.
{{ config(materialized='replace_view') }}

select
    generate_subscripts(evaluate, 1) as place,
    unnest(evaluate)['name'] as model
from {{ ref('settings') }}
