{# The form in which queries are compared: no Unicode variants, case, quotes, spare space or edge punctuation. #}
{% macro normalize(text) -%}
    {%- set unquoted -%}
        regexp_replace({{ text }}, '[''"`´ʼ′″‚„＂＇\p{Pi}\p{Pf}\p{Cf}]', '', 'g')
    {%- endset -%}
    regexp_replace(
        regexp_replace(
            {#- Only text beyond ASCII pays for the call to Python (python_steps/duckdb_plugin.py). #}
            if(strlen({{ text }}) = length({{ text }}), lower({{ unquoted }}), nfkc_casefold({{ unquoted }})),
            '[\s\p{Z}\p{Cc}]+', ' ', 'g'
        ),
        '^[\p{P} ]+|[\p{P} ]+$', '', 'g'
    )
{%- endmacro %}

{# DuckDB's trim() leaves tabs and line breaks. #}
{% macro trim_space(text) -%}
    regexp_replace({{ text }}, '^[\s\p{Z}]+|[\s\p{Z}]+$', '', 'g')
{%- endmacro %}

{# A query, trimmed, and without the answer prompts on its last lines. #}
{% macro strip_answer_prompts(text) -%}
    {%- set prompts -%}
        (
            select '(?i)((^|\n)\s*(' || string_agg(regexp_escape(rtrim(prompt, '.')), '|') || ')\.?\s*)+$'
            from {{ ref('answer_prompts') }}
        )
    {%- endset -%}
    {#- A pattern from a table is compiled anew for each row, so only queries of several lines try it. -#}
    {{ trim_space("if(contains(" ~ text ~ ", chr(10)), regexp_replace(" ~ text ~ ", " ~ prompts ~ ", ''), " ~ text ~ ")") }}
{%- endmacro %}
