{# Post-hooks for models whose rows are a `message` to the user. A failing data test can show only a count. #}

{% macro stop_on_messages() -%}
    select error(string_agg(message, chr(10) order by message)) from {{ this }} having count(*) > 0
{%- endmacro %}

{% macro print_messages(order='message') %}
    {% if execute %}
        {% do vdrforge.say(run_query('select message from ' ~ this ~ ' order by ' ~ order).columns[0].values()) %}
    {% endif %}
{% endmacro %}

{# print() shows at any log level, so --quiet has to be asked for. #}
{% macro say(lines) %}
    {% if lines and not invocation_args_dict.get('quiet') %}
        {% do print(lines | join('\n')) %}
    {% endif %}
{% endmacro %}

{# Runs at the end of each command. After an error it says nothing, so that dbt's message is the last. #}
{% macro print_ending(results) %}
    {% set statuses = results | map(attribute='status') | list %}
    {% if execute and results and 'error' not in statuses and 'fail' not in statuses %}
        {% set ids = results | map(attribute='node.unique_id') | list %}
        {% if 'model.vdrforge.ending' in ids %}
            {% set ending = run_query('select message from ' ~ vdrforge.relation_named('ending') ~ ' order by place') %}
            {% do vdrforge.say([''] + ending.columns[0].values() | list) %}
        {% else %}
            {% set passed = statuses | select('eq', 'pass') | list | length %}
            {% set built = results | selectattr('node.resource_type', 'in', ['model', 'seed']) | list | length %}
            {% do vdrforge.say(['Done. Models and seeds built: ' ~ built ~ '. Tests passed: ' ~ passed ~ '.']) %}
        {% endif %}
    {% endif %}
{% endmacro %}

{# Bytes as people read them. #}
{% macro in_units(bytes) -%}
    replace(formatreadabledecimalsize(({{ bytes }})::bigint), 'bytes', 'B')
{%- endmacro %}
