-- One row: each section of the report as a list, sorted by its columns from the left.
-- depends_on: {{ ref('export_docmatix' if target.name == 'docmatix_ir' else 'export') }}
{% set sections = ['funnel', 'questions'] if target.name == 'docmatix_ir'
    else ['funnel', 'targets', 'map', 'scores', 'margins', 'examples', 'leaks', 'translations'] %}

select
    {% for section in sections %}
        (select list(item order by item) from {{ ref('report_' ~ section) }} as item) -- noqa: AL05
            as {{ 'examples' if section == 'questions' else section }}{% if not loop.last %},{% endif %}
    {% endfor %}
