with positives as (
    select
        split,
        id,
        unnest(if(len(positive_page_ids) > 0, positive_page_ids, [null])) as page_id
    from {{ ref('eval_queries') }}
)

select positives.*
from positives
anti join {{ ref('eval_pages') }} using (split, page_id)
