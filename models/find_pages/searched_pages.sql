-- One row per distinct page of each searched corpus, with where it lies.
{{ config(materialized='view') }}

with document_pages as (
    select * from {{ ref('document_pages') }}
    where page_number = {{ page_number('document_id', 'page_index') }}
),

pages as (
    select * from {{ ref('pages') }}
)

select
    document_pages.corpus,
    document_pages.page_number,
    {{ page_location() }}
from document_pages
inner join pages using (page_id)
