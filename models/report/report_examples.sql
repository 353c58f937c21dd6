-- One row per pair that the report lists, worst first, with its pages. Those that the judge dropped are among them.
with doubts as (
    select
        pair_id,
        list(distinct case
            when answers is null then 'got no verdict'
            when is_positive then 'dropped by the judge'
            else 'lost a negative to the judge'
        end) as flags
    from {{ ref('verdicts') }}
    where answers is distinct from is_positive
    group by pair_id
),

pairs as (
    select
        pair_id,
        row_idx,
        failed_checks
    from {{ ref('train_pairs') }}
    union all by name
    select pair_id from {{ ref('rejected_pairs') }} as rejected
    semi join doubts using (pair_id)
    where rejected.outcome = 'page_does_not_answer'
),

flagged as (
    select
        pairs.*,
        positives.positive_score,
        positives.positive_rank,
        list_filter(
            [
                if(positives.positive_rank <= 10, null, 'ranks low'),
                if(len(mined.neg_scores) = 0 and recipe.negatives > 0, 'no negatives', null),
                if(len(pairs.failed_checks) > 0, 'failed a check', null)
            ],
            lambda flag: flag is not null
        ) as faults,
        list_concat(faults, list_sort(doubts.flags)) as flags,
        if(pairs.row_idx is null, -1, len(faults)) as concerns,
        {{ stable_hash('report', 'pair_id') }} as lot
    from pairs
    inner join {{ ref('positive_ranks') }} as positives using (pair_id)
    left join {{ ref('row_rankings') }} as mined on pairs.row_idx = mined.query_row_idx
    left join doubts using (pair_id)
    cross join {{ ref('settings') }} as recipe
    where positives.search = {{ main_layout() }}
),

chosen as (
    {{ rows_to_review('flagged', 1000) }}
),

candidates as (
    select
        candidates.*,
        coalesce(verdicts.answers, false) as answers
    from {{ ref('hard_candidates') }} as candidates
    semi join chosen using (pair_id)
    left join {{ ref('chosen_negatives') }} as negatives using (search, pair_id, page_id)
    left join {{ ref('verdicts') }} as verdicts using (pair_id, page_id)
    where search = {{ main_layout() }} and (negatives.score is not null or verdicts.answers)
),

others as (
    select
        pair_id,
        list({ 'page_id': page_id, 'score': score, 'answers': answers } order by answers, candidate_rank)[:12] as pages
    from candidates
    group by pair_id
)

select
    chosen.place,
    chosen.row_idx,
    coalesce('row ' || chosen.row_idx, 'no row') as label,
    selected.query_id,
    selected.query,
    {{ untranslated('selected.source_dataset') }} as source_dataset,
    selected.lang,
    selected.cluster_id,
    chosen.flags,
    coalesce(chosen.failed_checks, []) as failed_checks,
    selected.page_id,
    pool.document,
    pool.page,
    chosen.positive_score,
    chosen.positive_rank,
    coalesce(others.pages, []) as negatives
from chosen
inner join {{ ref('selected_pairs') }} as selected on chosen.pair_id = selected.pair_id
inner join {{ ref('pool') }} as pool on selected.source_pair_id = pool.pair_id
left join others on chosen.pair_id = others.pair_id
