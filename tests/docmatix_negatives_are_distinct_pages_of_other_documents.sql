select query_id
from {{ ref('docmatix_questions') }}
where
    list_unique(negative_docids) <> len(negative_docids)
    or len(negative_docids) > {{ setting('docmatix_negatives') }}
    or contains(' ' || array_to_string(negative_docids, ' '), ' ' || split_part(query_id, '_', 1) || '_')
