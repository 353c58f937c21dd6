{# The columns of `pages` that a Python step needs in order to read a page. #}
{% macro page_location() -%}
    pages.page_id, pages.path, pages.file_row, pages.image_column, pages.image_index
{%- endmacro %}
