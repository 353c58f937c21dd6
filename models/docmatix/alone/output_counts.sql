-- One row per number that the manifest and the dataset card state.
{{ config(materialized='replace_view') }}

with counts as (
    select
        'pairs_by_outcome' as measure,
        outcome as value,
        count(*) as total
    from {{ ref('pair_outcomes') }}
    group by outcome
    union all
    select * from {{ ref('docmatix_counts') }}
)

select * from counts
order by measure, {{ natural_order('value') }}
