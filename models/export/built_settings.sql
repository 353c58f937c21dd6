-- One row: the settings of the last build that finished every mart.
-- dbt holds a model back for a failing test only if it is downstream of all that the test reads. So this model, which
-- the export reads, depends on all of those.
-- depends_on: {{ ref('pair_outcomes') }} {{ ref('docmatix_questions') }} {{ ref('input_files') }}
-- depends_on: {{ ref('hard_negatives') }} {{ ref('corpus_pages') }} {{ ref('source_counts') }}
-- depends_on: {{ ref('language_counts') }} {{ ref('cluster_counts') }}
-- depends_on: {{ ref('mix_shortfalls') }} {{ ref('several_positives_counts') }} {{ ref('verdict_counts') }}
-- depends_on: {{ ref('eval_counts') }} {{ ref('benchmark_overlaps') }}
select * from {{ ref('settings') }}
