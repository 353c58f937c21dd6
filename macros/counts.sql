{# Pairs in the pool and in the export for each value of `column`. Translations are not part of the pool. #}
{% macro counts_by(column) -%}
    with pooled as (
        select
            {{ column }},
            count(*) as pairs
        from {{ ref('pool') }}
        where defect is null
        group by {{ column }}
    ),

    exported as (
        select
            {{ column }},
            count(*) as pairs
        from {{ ref('train_pairs') }}
        group by {{ column }}
    )

    select
        {{ column }},
        coalesce(pooled.pairs, 0) as pool_pairs,
        coalesce(exported.pairs, 0) as exported_pairs,
        exported_pairs / sum(exported_pairs) over () as share
    from pooled
    full join exported using ({{ column }})
    order by exported_pairs desc, {{ column }} asc
{%- endmacro %}
