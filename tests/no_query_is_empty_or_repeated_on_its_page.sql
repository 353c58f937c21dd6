select
    page_id,
    {{ normalize('query') }} as normalized_query
from {{ ref('train_pairs') }}
group by page_id, normalized_query
having count(*) > 1 or normalized_query = ''
