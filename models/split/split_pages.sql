-- One row per held-out split and usable page of its documents, with a place where it can be found.
-- depends_on: {{ ref('split_faults') }}
with places as (
    select * from {{ ref('document_pages') }}
    where role = 'training' and is_own and {{ setting('splits') }} is not null
)

select
    documents.split,
    page_id,
    coalesce(copy_groups.copy_group, page_id) as copy_group,
    documents.family,
    places.source_dataset,
    places.document,
    places.page
from places
inner join {{ ref('document_splits') }} as documents using (document_id)
semi join {{ ref('compared_pages') }} using (page_id)
left join {{ ref('copy_groups') }} as copy_groups using (page_id)
where documents.split <> 'train'
qualify
    row_number() over (
        partition by documents.split, page_id order by places.source_dataset, places.document, places.page
    ) = 1
