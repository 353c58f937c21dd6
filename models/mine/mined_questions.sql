-- One row per kept Docmatix question, with the page numbers of its positive and its negatives.
{{ config(materialized='view') }}

with kept as (
    select * from {{ ref('pool') }}
    where defect is null
),

found_pages as (
    select * from {{ ref('found_pages') }}
    where corpus = 'docmatix'
),

rankings as (
    select * from {{ ref('document_rankings') }}
),

documents as (
    select * from {{ ref('documents') }}
),

barred_pages as (
    select * from {{ ref('barred_docmatix_pages') }}
),

questions as (
    select
        found_pages.source_row,
        found_pages.original_id,
        kept.query,
        {{ page_number('found_pages.document_id', 'found_pages.page_index') }} as positive,
        found_pages.positive_rank,
        list_concat(documents.page_numbers, barred_pages.page_numbers) as barred,
        list_filter(rankings.page_numbers, lambda page: not list_contains(barred, page)) as negatives,
        coalesce({{ setting('docmatix_negatives') }}, len(negatives)) as most_negatives
    from rankings
    inner join found_pages on rankings.query_id = found_pages.pair_id
    inner join kept using (pair_id)
    inner join documents using (corpus, document_id)
    left join barred_pages using (pair_id)
)

select
    source_row,
    original_id as query_id,
    query,
    positive,
    positive_rank,
    negatives[:most_negatives] as negatives
from questions
