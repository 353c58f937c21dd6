select query_row_idx
from {{ ref('hard_negatives') }}
where
    len(neg_row_idxs) <> len(neg_scores)
    or len(neg_row_idxs) > {{ setting('negatives') }}
    or neg_scores <> list_reverse_sort(neg_scores)
