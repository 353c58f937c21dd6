-- One row per question that belongs to a document, but to none of its pages yet.
with documents as (
    select * from {{ ref('documents') }}
),

docmatix as (
    select
        example_idx,
        generate_subscripts(questions, 1) - 1 as question_idx,
        unnest(questions) as query
    from {{ ref('stg_docmatix') }}
),

own as (
    select * from {{ ref('stg_own_data') }}
    where page_number is null
)

select
    'docmatix' as corpus,
    'docmatix_ir' as source_dataset,
    row_number() over (order by example_idx, question_idx) - 1 as source_row,
    example_idx || '_' || question_idx as original_id,
    query,
    example_idx as document_id,
    {{ setting('docmatix_depth') }} as depth
from docmatix

union all

select
    'own' as corpus,
    own.source_dataset,
    own.source_row,
    own.original_id,
    own.query,
    documents.document_id,
    1 as depth
from own
inner join documents using (file_id)
