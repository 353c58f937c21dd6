{# dbt's `table` and `view` build under a spare name, rename twice and drop, which takes longer than most of our models.
   DuckDB can replace a relation in one statement, within a transaction. Only dbt's own enforce a contract. #}

{% materialization replace_table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {{ return(dbt.materialization_table_duckdb() if model.language == 'python' else vdrforge.replace_relation('table')) }}
{% endmaterialization %}

{% materialization replace_view, adapter='duckdb' %}
    {{ return(vdrforge.replace_relation('view')) }}
{% endmaterialization %}

{% macro replace_relation(kind) %}
    {% set existing = load_cached_relation(this) %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% call statement('main') -%}
        {% if existing and existing.type != kind %}drop {{ existing.type }} {{ existing }};{% endif %}
        create or replace {{ kind }} {{ this }} as (
            {{ compiled_code }}
        )
    {%- endcall %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [this.incorporate(type=kind)]}) }}
{% endmacro %}
