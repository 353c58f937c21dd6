{# The source that an exported row came from, also if it is a translation. #}
{% macro untranslated(source_dataset) -%}
    if(english_query_id is null, {{ source_dataset }}, regexp_replace({{ source_dataset }}, '_translated_[a-z]+$', ''))
{%- endmacro %}
