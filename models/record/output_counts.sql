-- One row per number that the manifest and the dataset card state.
{{ config(materialized='view') }}

with counts as (
    select
        'pairs_by_outcome' as measure,
        outcome as value,
        count(*) as total
    from {{ ref('pair_outcomes') }}
    group by outcome

    union all

    select
        'docmatix_questions_by_negatives' as measure,
        len(negatives)::varchar as value,
        count(*) as total
    from {{ ref('mined_questions') }}
    group by value

    {% if target.name != 'docmatix_ir' %}
        union all

        select
            'rows_by_negatives' as measure,
            len(neg_row_idxs)::varchar as value,
            count(*) as total
        from {{ ref('hard_negatives') }}
        group by value

        {% for kind, column in {'source': 'source_dataset', 'language': 'lang', 'cluster': 'cluster_id'}.items() %}
            union all

            select
                'rows_by_{{ kind }}' as measure,
                {{ column }}::varchar as value,
                exported_pairs as total
            from {{ ref(kind ~ '_counts') }}
            where exported_pairs > 0
        {% endfor %}
    {% endif %}
)

select * from counts
order by measure, {{ natural_order('value') }}
