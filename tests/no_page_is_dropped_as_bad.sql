{{ config(severity='warn') }}

select message from {{ ref('bad_page_counts') }}
union all
select message from {{ ref('bad_document_counts') }}
