-- One row per exported row and negative: the best-ranked allowed pages that score below the positive.
select
    row_idx,
    neg_row_idx,
    score,
    candidate_rank
from {{ ref('allowed_candidates') }}
where {{ is_below_positive(setting('margin')) }}
qualify row_number() over (partition by row_idx order by candidate_rank) <= {{ setting('negatives') }}
