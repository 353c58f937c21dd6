{# cluster_share of `size` in whole pairs. In floating point, 0.07 * 100 would round up to 8. #}
{% macro fewest_per_cluster(size) -%}
    ceil({{ setting('cluster_share') }}[1]::decimal(10, 9) * {{ size }})::bigint
{%- endmacro %}

{% macro most_per_cluster(size) -%}
    floor({{ setting('cluster_share') }}[2]::decimal(10, 9) * {{ size }})::bigint
{%- endmacro %}
