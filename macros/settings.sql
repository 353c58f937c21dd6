{# The settings as the user asks for them. Each layer overrides the one before: the defaults, the target's recipe,
   `vars`, `vars.targets.<target>`, and the `typed` ones of --vars. #}
{% macro requested_settings(typed) %}
    {% set recipes = var('recipes') %}
    {% set chosen = {} %}
    {% for name in recipes.defaults if name not in typed and var.has_var(name) %}
        {% do chosen.update({name: var(name)}) %}
    {% endfor %}
    {% do chosen.update(var('targets', {}).get(target.name) or {}) %}
    {% do chosen.update(typed) %}

    {% set requested = dict(recipes.defaults) %}
    {% for name, recipe in recipes.items() if target.name.startswith(name) %}
        {% do requested.update(recipe) %}
        {% do requested.update(recipe.get('trial', {}) if chosen.get('max_source_files') else {}) %}
        {% do requested.pop('trial', none) %}
    {% endfor %}
    {% do requested.update(chosen) %}
    {% do requested.update(target=target.name, database=target.path) %}
    {{ return(requested) }}
{% endmacro %}

{# --vars is read raw: var() would miss a mistyped name, and would render a path as Jinja. #}
{% macro typed_vars() %}
    {{ return(invocation_args_dict.get('vars') or {}) }}
{% endmacro %}

{# The names in `filters`, which dbt needs while it parses the project. The model `settings` refuses other values. #}
{% macro requested_filters() %}
    {% set names = requested_settings(typed_vars()).filters %}
    {% set listed = [names] if names is string else names if names is iterable else [] %}
    {{ return(listed | select('string') | list) }}
{% endmacro %}

{# The value of one setting in force. #}
{% macro setting(name) -%}
    (select settings.{{ name }} from {{ ref('settings') }} as settings)
{%- endmacro %}

{% macro writes(layout) -%}
    list_contains({{ setting('layouts') }}, '{{ layout }}')
{%- endmacro %}

{# The layout that the loaders prefer, and that the report and the card count. #}
{% macro main_layout() -%}
    if({{ writes('corpus') }}, 'corpus', 'published')
{%- endmacro %}

{# Whether this command builds the forecast, and stops there. #}
{% macro is_forecast() -%}
    {{ 'model.vdrforge.forecast' in selected_resources and 'model.vdrforge.source_files' not in selected_resources }}
{%- endmacro %}
