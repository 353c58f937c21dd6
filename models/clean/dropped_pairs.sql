-- One row per pair that any filter drops, with the outcome of the first filter that does.
{% set filters = [
    'unusable_pairs',
    'filtered_pairs',
    'duplicate_pairs',
    'benchmark_query_pairs',
    'benchmark_page_pairs',
    'failing_pairs',
] %}

with drops as (
    {% for name in filters %}
        select
            {{ loop.index }} as place,
            pair_id,
            outcome,
            detail
        from {{ ref(name) }}
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
),

first_drops as (
    select * exclude (place)
    from drops
    qualify row_number() over (partition by pair_id order by place) = 1
),

-- More queries are written than wanted. Of those that are left, every page gives one before any gives a second.
written as (
    select
        pair_id,
        written_pairs.place,
        row_number() over (partition by written_pairs.page_id order by written_pairs.place_on_page) as turn
    from {{ ref('written_pairs') }} as written_pairs
    anti join first_drops using (pair_id)
),

unwanted as (
    select * from first_drops
    union all
    select
        pair_id,
        'spare_query' as outcome,
        null as detail
    from written
    qualify coalesce(row_number() over (order by turn, place) > {{ setting('written_queries') }}, turn > 2)
)

select * from unwanted
union all
-- This comes last, so that the evaluation gets the pairs that training would have got.
select held_out.* from {{ ref('held_out_pairs') }} as held_out
anti join unwanted using (pair_id)
