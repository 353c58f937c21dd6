-- One row per page that has a near-copy, with the lowest id among its copies and theirs.
with recursive copies as ( -- noqa: PRS
    select
        unnest([page_id, other_page_id]) as page_id,
        unnest([other_page_id, page_id]) as copy_id
    from {{ ref('page_differences') }}
    -- In grey levels. A resized JPEG stays under 20, and a table with other numbers is over 60.
    where difference <= 45
),

labels (page_id, copy_group) using key (page_id) as (
    select distinct
        page_id,
        page_id as copy_group
    from copies
    union all
    select
        copies.copy_id as page_id,
        min(labels.copy_group) as copy_group
    from labels
    inner join copies on labels.page_id = copies.page_id
    inner join recurring.labels as so_far on copies.copy_id = so_far.page_id
    where labels.copy_group < so_far.copy_group
    group by copies.copy_id
)

select * from labels
