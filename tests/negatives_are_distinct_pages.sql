with negatives as (
    {{ negative_pages() }}
)

select
    row_idx,
    copy_group
from negatives
group by row_idx, copy_group
having count(*) > 1
