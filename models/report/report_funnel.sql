-- One row per outcome of source pairs, and of translations, in the order in which the recipe decides them.
{% set last_outcomes = [
    'duplicate', 'benchmark_query', 'benchmark_page', 'not_sampled', 'spare_translation', 'kept'
] %}

with outcomes as (
    select
        not contains(pair_id, ':') as is_translation,
        outcome,
        count(*) as pairs
    from {{ ref('pair_outcomes') }}
    group by is_translation, outcome
)

select
    row_number() over (
        order by is_translation asc, list_position({{ last_outcomes }}, outcome) asc nulls first, outcome asc
    ) as place,
    *
from outcomes
