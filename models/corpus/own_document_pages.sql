-- One row per usable page of the documents in `data`, labelled or not, if a layout, the writer or splits need them.
with document_pages as (
    select * from {{ ref('document_pages') }}
    where
        role = 'training' and is_own
        and ({{ writes('corpus') }} or {{ setting('query_writer') }} is not null or {{ setting('splits') }} is not null)
),

usable_pages as (
    select pages.page_id from {{ ref('pages') }} as pages
    where pages.defect is null and not {{ looks_blank('pages') }}
)

select
    page_id,
    places.source_dataset,
    places.document_id,
    places.document,
    places.page
from document_pages as places
semi join usable_pages using (page_id)
qualify row_number() over (partition by page_id order by places.source_dataset, places.document, places.page) = 1
