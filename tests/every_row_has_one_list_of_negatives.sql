select coalesce(train_pairs.row_idx, hard_negatives.query_row_idx) as row_idx
from {{ ref('train_pairs') }} as train_pairs
full join {{ ref('hard_negatives') }} as hard_negatives on train_pairs.row_idx = hard_negatives.query_row_idx
group by all
having count(train_pairs.row_idx) <> 1 or count(hard_negatives.query_row_idx) <> 1
