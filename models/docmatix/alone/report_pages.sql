-- One row per page that the report shows, with where it lies, and a place in a document.
with shown as (
    select unnest([page_id] || list_transform(negatives, lambda page: page['page_id'])) as page_id
    from {{ ref('report_examples') }}
),

places as (
    select * from {{ ref('document_pages') }}
    where page_id in (select shown.page_id from shown)
    qualify row_number() over (partition by page_id order by document_row, page) = 1
)

select
    {{ page_location() }},
    places.source_dataset,
    places.document,
    places.page,
    null::varchar as text
from {{ ref('pages') }} as pages
inner join places using (page_id)
