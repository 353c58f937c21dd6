select 'output/report.html' as path, count(*) as pages from {{ ref('report_pages') }}
-- depends_on: {{ ref('report_content') }}
