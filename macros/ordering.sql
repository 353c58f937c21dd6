{# A shuffle that depends only on random_seed, its purpose and the key. DuckDB's hash() changes between versions. #}
{% macro stable_hash(purpose, key) -%}
    md5_number({{ setting('random_seed') }} || ':{{ purpose }}:' || {{ key }})
{%- endmacro %}

{# Orders ids as people do: 9 before 10, 9_1 before 10_0, and numbers before other text. #}
{% macro natural_order(id) -%}
    if(regexp_full_match({{ id }}, '\d{1,18}(_\d{1,18})*'), string_split({{ id }}, '_')::bigint[], null) nulls last,
    {{ id }}
{%- endmacro %}
