with numbered_rows as (
    select * from {{ ref('numbered_rows') }}
),

pages as (
    select * from {{ ref('exported_pages') }}
),

rankings as (
    select * from {{ ref('rankings') }}
),

negatives as (
    select
        row_idx,
        list(neg_row_idx order by candidate_rank) as neg_row_idxs,
        list(score order by candidate_rank) as neg_scores
    from {{ ref('chosen_negatives') }}
    group by row_idx
)

select
    numbered_rows.row_idx as query_row_idx,
    coalesce(negatives.neg_row_idxs, []) as neg_row_idxs,
    rankings.positive_scores[1] as positive_score,
    coalesce(negatives.neg_scores, []) as neg_scores,
    list_position(rankings.page_numbers, pages.first_row_idx)::bigint as positive_rank
from numbered_rows
inner join pages using (page_id)
inner join rankings using (query_id)
left join negatives using (row_idx)
order by numbered_rows.row_idx
