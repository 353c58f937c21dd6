-- One row per source and margin, from the one in force up: the negatives that it would change or leave.
{% set margins = [setting('margin'), 0.01, 0.02, 0.05, 0.1, 0.2] %}

with by_row as (
    select
        pair_id,
        [
            {% for margin in margins %}
                count_if({{ is_below_positive(margin) }}){% if not loop.last %},{% endif %}
            {% endfor %}
        ] as candidates
    from {{ ref('allowed_candidates') }}
    where search = {{ main_layout() }}
    group by pair_id
),

by_margin as (
    select
        {{ untranslated('train_pairs.source_dataset') }} as source_dataset,
        mined.positive_score,
        mined.neg_scores,
        unnest([{{ margins | join(', ') }}]) as margin,
        least(coalesce(unnest(by_row.candidates), 0), {{ setting('negatives') }}) as negatives
    from {{ ref('train_pairs') }} as train_pairs
    inner join {{ ref('row_rankings') }} as mined on train_pairs.row_idx = mined.query_row_idx
    left join by_row using (pair_id)
),

shown as (
    select by_margin.*
    from by_margin
    semi join {{ ref('report_scores') }} using (source_dataset)
    where by_margin.margin >= {{ setting('margin') }}
)

select
    source_dataset,
    margin,
    avg(negatives) as mean_negatives,
    count(*) filter (negatives = 0) as rows_without,
    sum(len(neg_scores))::bigint as negatives_now,
    sum(len(list_filter(neg_scores, lambda score: not {{ is_below_positive('margin') }})))::bigint as changed
from shown
group by source_dataset, margin
