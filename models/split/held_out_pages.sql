-- One row per page that training must not see: those of held-out documents, and their copies in any other document.
with held_out as (
    select
        copy_group,
        -- A page that both splits show gives its queries to the test.
        min(split) as split,
        min_by(family, (split, family)) as family
    from {{ ref('split_pages') }}
    group by copy_group
),

-- A blurred page can be the same as two that differ, and then shares a group with only one of them.
copies as (
    select
        unnest([page_id, other_page_id]) as page_id,
        unnest([other_page_id, page_id]) as copy_id
    from {{ ref('same_pages') }}
),

reached as (
    select
        coalesce(copy_groups.page_id, copy_group) as page_id,
        copy_group
    from held_out
    left join {{ ref('copy_groups') }} as copy_groups using (copy_group)
    union all
    select
        copies.page_id,
        split_pages.copy_group
    from copies
    inner join {{ ref('split_pages') }} as split_pages on copies.copy_id = split_pages.page_id
)

select
    reached.page_id,
    held_out.split,
    held_out.family
from reached
inner join held_out using (copy_group)
qualify row_number() over (partition by reached.page_id order by held_out.split, held_out.family) = 1
