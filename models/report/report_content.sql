-- One row: each section of the report as a list, sorted by its columns from the left.
{% if target.name == 'docmatix_ir' %}
    -- depends_on: {{ ref('export_docmatix') }}
    {% set sections = {'funnel': 'funnel', 'examples': 'questions'} %}
{% else %}
    -- depends_on: {{ ref('export') }}
    {% set sections = {
        'funnel': 'funnel',
        'targets': 'targets',
        'map': 'map',
        'scores': 'scores',
        'margins': 'margins',
        'examples': 'examples',
        'leaks': 'leaks',
        'translations': 'translations',
    } %}
{% endif %}

select
    {% for section, table in sections.items() %}
        (select list(report_{{ table }} order by report_{{ table }}) from {{ ref('report_' ~ table) }}) as "{{ section }}"
        {%- if not loop.last %},{% endif %}
    {% endfor %}
