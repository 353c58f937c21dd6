with kept as (
    select * from {{ ref('pair_outcomes') }}
    where outcome = 'kept'
)

select
    kept.pair_id,
    train_pairs.query_id
from kept
full join {{ ref('train_pairs') }} as train_pairs using (row_idx, source_dataset, original_id)
where kept.pair_id is null or train_pairs.query_id is null
