-- One row per kept Docmatix question, with the keys of its positive and of its negatives.
{{ config(materialized='replace_view') }}

with kept as (
    select * from {{ ref('given_pairs') }}
    where defect is null
),

located_pairs as (
    select * from {{ ref('located_pairs') }}
    where search = 'docmatix'
),

documents as (
    select * from {{ ref('searched_documents') }}
    where search = 'docmatix'
),

questions as (
    select
        located_pairs.source_row,
        located_pairs.original_id,
        located_pairs.page_id,
        kept.query,
        {{ page_key('documents.document_key', 'located_pairs.page') }} as positive,
        located_pairs.positive_rank,
        list_concat(documents.page_keys, barred_pages.page_keys) as barred,
        list_filter(rankings.page_keys, lambda page_key: not list_contains(barred, page_key)) as negatives,
        coalesce({{ setting('docmatix_negatives') }}, len(negatives)) as most_negatives
    from {{ ref('document_rankings') }} as rankings
    inner join located_pairs using (pair_id)
    inner join kept using (pair_id)
    inner join documents using (document_key)
    left join {{ ref('barred_docmatix_pages') }} as barred_pages using (pair_id)
)

select
    source_row,
    original_id,
    query,
    page_id,
    positive,
    positive_rank,
    negatives[:most_negatives] as negatives
from questions
