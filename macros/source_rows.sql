{# The rows of one part of a published source: 'pairs', or the 'corpus' that its pairs point into. #}
{% macro source_rows(source_dataset, part='pairs') -%}
    select * from {{ ref('source_rows') }}
    where dataset like '{{ source_dataset }}' and part = '{{ part }}'
{%- endmacro %}
