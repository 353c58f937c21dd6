{# A page of a document as one number, since lists of a hundred ids per question would be too large as text. #}
{% macro page_number(document_id, page_index) -%}
    ({{ document_id }} * 1000000 + {{ page_index }})
{%- endmacro %}

{# The same page in the published convention: {example_idx}_{image_idx}. #}
{% macro docid(page_number) -%}
    ({{ page_number }} // 1000000 || '_' || {{ page_number }} % 1000000)
{%- endmacro %}
