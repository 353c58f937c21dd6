with negatives as (
    {{ negative_pages() }}
)

select
    row_idx,
    page_id
from negatives
group by row_idx, page_id
having count(*) > 1
