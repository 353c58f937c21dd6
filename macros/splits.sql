{# Each family of documents draws one of so many lots, and a split's share is a range of them. #}
{% macro split_lots() -%}
    10000
{%- endmacro %}

{% macro held_out_lots(split) -%}
    coalesce(ceil(round({{ setting('splits') }}['{{ split }}'] * {{ split_lots() }}, 6)), 0)::int
{%- endmacro %}
