-- One row: each section of the report as a list, sorted by its columns from the left.
-- depends_on: {{ ref('export') }}
{% set sections = [
    'funnel', 'evaluation', 'changes', 'targets', 'map', 'scores', 'margins', 'examples', 'leaks', 'translations'
] %}

select
    {% for section in sections %}
        (select list(item order by item) from {{ ref('report_' ~ section) }} as item) -- noqa: AL05
            as {{ section }}{% if not loop.last %},{% endif %}
    {% endfor %}
