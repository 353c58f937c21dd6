-- It starts from each document's count of pages, so that a page which was never read shows too.
with documents as (
    select * from {{ ref('documents') }}
    where role = 'training' and is_own and {{ writes('corpus') }}
),

-- A file that only rows with a fault name is not read.
in_use as (
    select document_id from {{ ref('pool') }}
    where page_id is not null
),

expected as (
    select
        documents.source_dataset,
        document_id,
        unnest(generate_series(1, documents.page_count)) as page
    from documents
    semi join in_use using (document_id)
),

document_pages as (
    select * from {{ ref('document_pages') }}
    where role = 'training' and is_own
),

candidates as (
    select page_id from {{ ref('selected_pages') }}
    union all
    select page_id from {{ ref('leaked_pages') }}
    union all
    select page_id from {{ ref('held_out_pages') }}
)

select expected.*
from expected
left join document_pages using (source_dataset, document_id, page)
left join {{ ref('pages') }} as pages on document_pages.page_id = pages.page_id
anti join candidates on pages.page_id = candidates.page_id
where
    document_pages.page is null
    or (pages.page_id is not null and pages.defect is null and not {{ looks_blank('pages') }})
