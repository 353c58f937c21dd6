-- One row per query to show with its pages. The sources take turns.
with chosen as (
    select
        *,
        row_number() over (partition by {{ untranslated('source_dataset') }} order by row_idx) as turn
    from {{ ref('numbered_rows') }}
    order by turn, row_idx
    limit 100
),

negatives as (
    select
        chosen_negatives.row_idx,
        list({ 'page_id': pages.page_id, 'score': chosen_negatives.score } order by chosen_negatives.candidate_rank)
            as pages
    from {{ ref('chosen_negatives') }} as chosen_negatives
    semi join chosen using (row_idx)
    inner join {{ ref('exported_pages') }} as pages on chosen_negatives.neg_row_idx = pages.first_row_idx
    group by chosen_negatives.row_idx
)

select
    chosen.turn,
    'row ' || chosen.row_idx as label,
    chosen.query,
    {{ untranslated('chosen.source_dataset') }} as source_dataset,
    chosen.lang,
    chosen.cluster_id,
    chosen.page_id,
    hard_negatives.positive_score,
    hard_negatives.positive_rank,
    coalesce(negatives.pages[:4], []) as negatives
from chosen
inner join {{ ref('hard_negatives') }} as hard_negatives on chosen.row_idx = hard_negatives.query_row_idx
left join negatives on chosen.row_idx = negatives.row_idx
