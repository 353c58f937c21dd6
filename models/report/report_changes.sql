-- One row per query to show among those that gained or lost most, for each model, split and kind of author.
with positives as (
    select
        split,
        id,
        unnest(positive_page_ids[:1]) as page_id
    from {{ ref('eval_queries') }}
)

select
    split,
    changes.written_by,
    changes.model,
    changes.difference,
    changes.query,
    changes.baseline_rank,
    changes.best_rank,
    pages.document,
    pages.page
from {{ ref('query_differences') }} as changes
inner join positives using (split, id)
inner join {{ ref('eval_pages') }} as pages using (split, page_id)
where changes.difference <> 0
qualify
    row_number() over (
        partition by split, changes.written_by, changes.model, sign(changes.difference)
        order by abs(changes.difference) desc, id asc
    ) <= 5
