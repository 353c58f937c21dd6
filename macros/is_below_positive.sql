{# Within a millionth is a tie: a copy of the positive can differ by that much through fp32 rounding. #}
{% macro is_below_positive(margin) -%}
    score < positive_score - greatest({{ margin }}, 1e-6) * abs(positive_score)
{%- endmacro %}
