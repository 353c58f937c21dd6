{# The `document_id` of a dataset's row that holds images. #}
{% macro row_document_id(dataset, row) -%}
    {{ dataset }} || ':' || {{ row }}
{%- endmacro %}

{# A page of a numbered document as one integer. #}
{% macro page_key(document_key, page) -%}
    ({{ document_key }} * 1000000 + {{ page }} - 1)
{%- endmacro %}

{# The same page as Docmatix-IR names it: {example_idx}_{image_idx}, both from 0. #}
{% macro docid(page_key) -%}
    ({{ page_key }} // 1000000 || '_' || {{ page_key }} % 1000000)
{%- endmacro %}

{# A path as a benchmark's table gives it, without the folders of a full path, since the report shows it. #}
{% macro file_name(path) -%}
    regexp_replace({{ path }}, '^"?([/\\~]|\w:).*[/\\]', '')
{%- endmacro %}

{# The name that a benchmark has in the settings, where `vidore` stands for many repositories. #}
{% macro benchmark_name(dataset) -%}
    if({{ dataset }} in (select vidore.repo from {{ ref('vidore_repos') }} as vidore), 'vidore', {{ dataset }})
{%- endmacro %}
