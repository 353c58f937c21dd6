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

    union all

    select
        'rows_by_writer' as measure,
        written_by as value,
        count(*) as total
    from {{ ref('train_pairs') }}
    group by written_by

    {% for measure in ['documents', 'pages', 'given_queries', 'written_queries'] %}
        union all

        select
            '{{ measure }}_by_split' as measure,
            split as value,
            {{ measure }} as total
        from {{ ref('eval_counts') }}
    {% endfor %}

    union all

    select
        'rows_by_shared_benchmark' as measure,
        benchmark as value,
        shared_rows as total
    from {{ ref('benchmark_overlaps') }}

    {% for layout, mart in {'published': 'hard_negatives', 'corpus': 'corpus_negatives'}.items() %}
        union all

        select
            'rows_by_negatives' as measure,
            len(neg_scores)::varchar as value,
            count(*) as total
        from {{ ref(mart) }}
        where {{ main_layout() }} = '{{ layout }}'
        group by value
    {% endfor %}

    {% for kind, column in {'source': 'source_dataset', 'language': 'lang', 'cluster': 'cluster_id'}.items() %}
        union all

        select
            'rows_by_{{ kind }}' as measure,
            {{ column }}::varchar as value,
            exported_pairs as total
        from {{ ref(kind ~ '_counts') }}
        where exported_pairs > 0
    {% endfor %}
)

select * from counts
order by measure, {{ natural_order('value') }}
