select row_idx
from {{ ref('train_pairs') }}
qualify row_idx <> row_number() over (order by row_idx) - 1
