-- One row per selected pair that the judge or a reviewer drops. Its translations go with it.
-- This comes after the ranking, so that no other pair is drawn in its place and no model has to run.
with drops as (
    select * from {{ ref('matched_corrections') }}
    where action = 'drop'
),

rejected as (
    select
        pairs.pair_id,
        'dropped_in_review' as outcome,
        'row ' || drops.file_row || ' of corrections' as detail
    from {{ ref('selected_pairs') }} as pairs
    inner join drops using (pair_id)
    union all
    select
        pairs.pair_id,
        'dropped_in_review' as outcome,
        'row ' || drops.file_row || ' of corrections' as detail
    from {{ ref('selected_pairs') }} as pairs
    inner join drops on pairs.source_pair_id = drops.pair_id
    union all
    select * from {{ ref('unanswered_pairs') }}
)

select * from rejected
qualify row_number() over (partition by pair_id order by outcome, detail) = 1
