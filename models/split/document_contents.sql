-- One row per own document, if any are to be held out, with the distinct pages that it shows. Copies count as one page.
with places as (
    select * from {{ ref('document_pages') }}
    where role = 'training' and is_own and {{ setting('splits') }} is not null
),

usable as (
    select
        places.*,
        coalesce(copy_groups.copy_group, page_id) as copy_group
    from places
    semi join {{ ref('compared_pages') }} using (page_id)
    left join {{ ref('copy_groups') }} as copy_groups using (page_id)
)

select
    document_id,
    min(document) as document,
    -- A file's id is the hash of its bytes. A dataset's row has only a number, which moves, so its page stands for it.
    if(any_value(document_row) is null, document_id, min_by(page_id, page)) as content_hash,
    list_sort(list(distinct copy_group)) as copy_groups,
    md5(copy_groups::varchar) as contents
from usable
group by document_id
