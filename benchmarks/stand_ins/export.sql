select sum(total) as total from {{ ref('output_counts') }}
-- depends_on: {{ ref('built_settings') }} {{ ref('source_revisions') }}
