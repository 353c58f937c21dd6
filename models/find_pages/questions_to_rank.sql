-- One row per question that has both words and pages, as the retrieval step takes it.
{{ config(materialized='view') }}

with questions as (
    select * from {{ ref('document_questions') }}
    where regexp_matches(query, '[^\s\p{Z}]')
),

documents as (
    select * from {{ ref('documents') }}
)

select
    questions.corpus,
    questions.depth,
    questions.source_dataset || ':' || questions.source_row as query_id,
    {{ strip_answer_prompts('questions.query') }} as query,
    []::varchar[] as positive_page_ids
from questions
semi join documents using (corpus, document_id)
