select
    train_pairs.row_idx,
    leaked_pages.origin
from {{ ref('train_pairs') }} as train_pairs
inner join {{ ref('leaked_pages') }} as leaked_pages using (page_id)
