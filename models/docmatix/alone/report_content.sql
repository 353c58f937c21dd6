-- One row: each section of the report as a list.
-- depends_on: {{ ref('export') }}
{{ report_content(['findings', 'report_examples', 'report_funnel']) }}
