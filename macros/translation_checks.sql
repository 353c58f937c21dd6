{# The numbers in a text, sorted, in one notation: 1,000.5 and 1.000,5 and 1 000,5 agree. #}
{% macro numbers_in(text) -%}
    {%- set digits = '٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९০১২৩৪৫৬৭৮৯๐๑๒๓๔๕๖๗๘๙０１２３４５６７８９' -%}
    list_sort(list_transform(
        regexp_extract_all(
            translate({{ text }}, '{{ digits }}', repeat('0123456789', 6)),
            '[1-9]\d{0,2}(?:[.,''’\p{Zs}]\d{3}\b)+(?:[.,]\d+)?|\d+(?:[.,]\d+)?'
        ),
        lambda number: replace(
            regexp_replace(number, if(number like '0%', '^()', '[^\d](\d{3})\b'), '\1', 'g'), ',', '.'
        )
    ))
{%- endmacro %}

{% macro words_in(text) -%}
    regexp_extract_all({{ text }}, '[\p{L}\p{M}]+')
{%- endmacro %}

{% macro count_matches(text, pattern) -%}
    len(regexp_extract_all({{ text }}, '{{ pattern }}'))
{%- endmacro %}
