-- One row: each section of the report as a list.
-- depends_on: {{ ref('export') }}
{{ report_content([
    'findings', 'report_examples', 'corrections', 'report_funnel', 'report_evaluation', 'report_changes',
    'report_targets', 'report_map', 'report_scores', 'report_margins', 'report_leaks', 'report_translations',
]) }}
