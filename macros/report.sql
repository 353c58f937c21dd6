{# What both recipes' reports share. #}

{# The rows of `relation` that the report lists: all of a small set, or else the worst `few` and as many others.
   It needs `concerns`, `positive_rank` and a random `lot`, and gains `place`, which is 1 for the worst row. #}
{% macro rows_to_review(relation, few) -%}
    select
        *,
        row_number() over (order by concerns desc, positive_rank desc nulls first, lot) as place
    from {{ relation }}
    qualify count(*) over () <= 20000 or place <= {{ few }} or row_number() over (order by lot desc) <= {{ few }}
{%- endmacro %}

{# One row per outcome of source pairs, and of translations, in the order in which the recipe decides them. #}
{% macro funnel() -%}
    with counts as (
        select
            not contains(pair_id, ':') as is_translation,
            outcome,
            count(*) as pairs,
            min_by(pair_id, md5_number(pair_id), 3) as example_ids
        from {{ ref('pair_outcomes') }}
        group by is_translation, outcome
    ),

    examples as (
        select
            not contains(pair_id, ':') as is_translation,
            outcome,
            list(
                {
                    'query': query,
                    'place': concat_ws(', ', source_dataset, document, 'page ' || page),
                    'detail': {{ without_folders('detail') }}
                } order by pair_id
            ) as examples
        from {{ ref('pair_outcomes') }}
        where pair_id in (select unnest(counts.example_ids) from counts)
        group by is_translation, outcome
    )

    select
        -- The outcomes of the user's filters are not in the seed. They are decided in stage 2.
        row_number() over (order by is_translation, coalesce(ours.stage, 2), outcome) as place,
        is_translation,
        outcome,
        counts.pairs,
        coalesce(ours.meaning, 'One of your own filters drops it') as meaning,
        examples.examples
    from counts
    inner join examples using (is_translation, outcome)
    left join {{ ref('outcomes') }} as ours using (outcome)
{%- endmacro %}

{# One row: each of these tables as a list, sorted by its columns from the left. #}
{% macro report_content(tables) -%}
    select
        {% for name in tables %}
            (select list(item order by item) from {{ ref(name) }} as item) as {{ name | replace('report_', '') }}
            {{- ',' if not loop.last }}
        {% endfor %}
{%- endmacro %}

{# A text that names a row of a file by its full path, with the file's name alone. Reports get passed around. #}
{% macro without_folders(text) -%}
    regexp_replace({{ text }}, '(^| )/(?:[^/:]*/)+([^/]*, row )', '\1\2', 'g')
{%- endmacro %}

{# The `found` rows of (is_serious, flag, message), in order, under a verdict on them all. #}
{% macro with_verdict(found) -%}
    select
        0 as place,
        coalesce(bool_or(is_serious), false) or {{ setting('demo_data') }} as is_serious,
        null as flag,
        case
            when {{ setting('demo_data') }}
                then 'This is a demonstration on invented pages, with small stand-in models. It is not training data.'
            when {{ setting('max_source_files') }} is not null
                then 'This is a trial on the first files of each source. It is not the whole training set.'
            when bool_or(is_serious) then 'Do not train on this set yet. Look into what is marked as serious.'
            else 'This set is fit to train on, as far as automatic checks can tell. Read some of its rows too.'
        end as message
    from {{ found }}
    union all
    select
        row_number() over (order by is_serious desc, message) as place,
        is_serious,
        flag,
        {{ without_folders("regexp_replace(message, '^Warning: ', '')") }} as message
    from {{ found }}
{%- endmacro %}

{# The last lines of a build: its rows, its drops, where it lies, and its findings. #}
{% macro ending() -%}
    with outcomes as (
        select
            outcome,
            sum(pairs)::bigint as pairs
        from {{ ref('report_funnel') }}
        group by outcome
    )

    select
        1 as place,
        format('Built {:,} rows.', pairs) as message
    from outcomes
    where outcome = 'kept'
    union all
    select
        2 as place,
        'Left out: ' || string_agg(format('{:,} {}', pairs, outcome), ', ' order by pairs desc, outcome) || '.'
    from outcomes
    where outcome <> 'kept'
    having count(*) > 0
    union all
    select
        unnest([3, 4]) as place,
        unnest(['Output: ' || parse_dirpath(path), 'Report: ' || path]) as message
    from {{ ref('report') }}
    union all
    select
        1000 + place as place,
        case when place = 0 then chr(10) when is_serious then '- Serious: ' else '- ' end || message as message
    from {{ ref('findings') }}
{%- endmacro %}
