-- One row per translation to show beside its original: some that were kept, and some for each reason to reject one.
select
    outcomes.outcome <> 'kept' as is_rejected,
    outcomes.outcome,
    requests.query as original,
    outcomes.lang,
    outcomes.query as translation,
    outcomes.detail
from {{ ref('pair_outcomes') }} as outcomes
inner join {{ ref('translation_requests') }} as requests on outcomes.pair_id = requests.query_id
where outcomes.outcome <> 'spare_translation'
qualify
    row_number() over (partition by outcomes.outcome order by requests.place, outcomes.lang) <= if(is_rejected, 10, 40)
