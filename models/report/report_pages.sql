-- One row per page that the report shows, with where it lies, a place in a document, and its text.
with shown as (
    select unnest([page_id] || list_transform(negatives, lambda page: page['page_id'])) as page_id
    from {{ ref('report_examples') }}
    union all
    select page_id from {{ ref('report_map') }}
    where closeness is not null
    union all
    select unnest([page_id, benchmark_page_id]) as page_id from {{ ref('report_leaks') }}
),

places as (
    select * from {{ ref('document_pages') }}
    where page_id in (select shown.page_id from shown)
    qualify row_number() over (partition by page_id order by role = 'benchmark', source_dataset, document, page) = 1
)

select
    {{ page_location() }},
    places.source_dataset,
    places.document,
    places.page,
    texts.text
from {{ ref('pages') }} as pages
inner join places using (page_id)
left join {{ ref('page_texts') }} as texts using (page_id)
