with corrected as (
    select
        corrections.*,
        train_pairs.row_idx
    from {{ ref('corrections') }} as corrections
    inner join {{ ref('train_pairs') }} as train_pairs using (query_id)
),

negatives as (
    {{ negative_pages() }}
),

shown as (
    select
        row_idx,
        copy_group
    from negatives
)

select corrected.*
from corrected
left join {{ ref('copy_groups') }} as copy_groups on corrected.docid = copy_groups.page_id
where
    corrected.action = 'drop'
    or (corrected.row_idx, coalesce(copy_groups.copy_group, corrected.docid)) in (select shown.* from shown)
