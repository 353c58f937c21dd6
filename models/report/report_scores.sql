-- One row per source, its translations included: how its positives rank, and a sample of its scores.
with scored as (
    select
        {{ untranslated('train_pairs.source_dataset') }} as source_dataset,
        mined.*
    from {{ ref('train_pairs') }} as train_pairs
    inner join {{ ref('row_rankings') }} as mined on train_pairs.row_idx = mined.query_row_idx
)

select
    source_dataset,
    count(*) as pairs,
    avg(coalesce(positive_rank = 1, false)::int) as ranked_first,
    avg(coalesce(positive_rank <= 10, false)::int) as in_top_ten,
    -- Rows are shuffled, so the first ones are a sample.
    min_by([positive_score, neg_scores[1]], query_row_idx, 300) filter (len(neg_scores) > 0) as score_pairs
from scored
group by source_dataset
order by pairs desc, source_dataset asc
limit 30
