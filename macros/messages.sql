{# Post-hooks for models whose rows are a `message` to the user. A failing data test can show only a count. #}

{% macro stop_on_messages() -%}
    select error(string_agg(message, chr(10) order by message)) from {{ this }} having count(*) > 0
{%- endmacro %}

{% macro print_messages() %}
    {% if execute %}
        {% for row in run_query('select message from ' ~ this ~ ' order by message') %}
            {% do log(row.message, info=true) %}
        {% endfor %}
    {% endif %}
{% endmacro %}
