-- One row per two sets of pages that are largely the same, in both directions.
with pages as (
    select distinct
        contents,
        unnest(copy_groups) as copy_group
    from {{ ref('document_contents') }}
),

-- The more documents repeat a page, the less it says about any of them: boilerplate weighs next to nothing.
weighted as (
    select
        *,
        count(*) over (partition by copy_group) as holders,
        1 / greatest(holders - 1, 1) as weight
    from pages
),

totals as (
    select
        *,
        sum(weight) over (partition by contents) as total
    from weighted
    -- Beyond this, a page would only make the join grow with the square of the documents.
    qualify holders between 2 and 100
)

select
    one.contents,
    other.contents as other_contents
from totals as one
inner join totals as other using (copy_group)
where one.contents <> other.contents
group by one.contents, other.contents
having round(sum(one.weight) / max(greatest(one.total, other.total)), 6) > 0.5
