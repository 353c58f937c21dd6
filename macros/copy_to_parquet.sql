{# A post-hook. DuckDB locks its file for the whole build, and meanwhile any process can read this copy. #}
{% macro copy_to_parquet() -%}
    {%- set folder = modules.re.sub('[.][^./]*$', '', target.path) -%}
    copy {{ this }} to '{{ escape_single_quotes(folder) }}/tables/{{ this.identifier }}.parquet' (use_tmp_file true)
{%- endmacro %}
