{# dbt's `table` and `view` build under a spare name, rename twice and drop, which takes longer than most of our models.
   DuckDB can replace a relation in one statement, within a transaction. Only dbt's own enforce a contract. #}

{% materialization replace_table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {{ vdrforge.run_pre_hooks() }}
    {% if model.language == 'python' %}
        {# dbt runs Python outside the transaction, so its table takes the model's name only afterwards. #}
        {% set spare = make_intermediate_relation(this.incorporate(type='table')) %}
        {{ drop_relation_if_exists(load_cached_relation(spare)) }}
        {% call statement('main', language='python') -%}
            {{ create_table_as(false, spare, compiled_code, 'python') }}
        {%- endcall %}
        {% call statement('swap') -%}
            drop table if exists {{ this }};
            alter table {{ spare }} rename to {{ adapter.quote(this.identifier) }}
        {%- endcall %}
    {% else %}
        {{ vdrforge.replace_relation('table') }}
    {% endif %}
    {{ return(vdrforge.commit_relation('table')) }}
{% endmaterialization %}

{% materialization replace_view, adapter='duckdb' %}
    {{ vdrforge.run_pre_hooks() }}
    {{ vdrforge.replace_relation('view') }}
    {{ return(vdrforge.commit_relation('view')) }}
{% endmaterialization %}

{% macro run_pre_hooks() %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
{% endmacro %}

{% macro replace_relation(kind) %}
    {% set existing = load_cached_relation(this) %}
    {% call statement('main') -%}
        {% if existing and existing.type != kind %}drop {{ existing.type }} {{ existing }};{% endif %}
        create or replace {{ kind }} {{ this }} as (
            {{ compiled_code }}
        )
    {%- endcall %}
{% endmacro %}

{% macro commit_relation(kind) %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [this.incorporate(type=kind)]}) }}
{% endmacro %}
