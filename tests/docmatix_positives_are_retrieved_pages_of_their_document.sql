select query_id
from {{ ref('docmatix_questions') }}
where (
    split_part(positive_docid, '_', 1) = split_part(query_id, '_', 1)
    and positive_rank <= {{ setting('docmatix_depth') }}
) is not true
