{# For the data tests: the exported rows, and those that the judge or a reviewer dropped after the samples were drawn. #}
{% macro drawn_pairs() -%}
    (
        select query_id, lang, cluster_id from {{ ref('train_pairs') }}
        union all
        select query_id, lang, cluster_id from {{ ref('selected_pairs') }}
        semi join {{ ref('rejected_pairs') }} using (pair_id)
    )
{%- endmacro %}
