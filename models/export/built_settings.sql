-- One row: the settings of the last build that finished every mart.
-- A failing test holds back only what is downstream of all that it reads, so the export also needs these refs.
{% set marts = ['pair_outcomes', 'docmatix_questions'] %}
{% if target.name != 'docmatix_ir' %}
    {% do marts.extend(['hard_negatives', 'source_counts', 'language_counts', 'cluster_counts']) %}
{% endif %}
{% for mart in marts %}
    -- depends_on: {{ ref(mart) }}
{% endfor %}
select * from {{ ref('settings') }}
