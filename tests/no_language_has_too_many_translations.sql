select lang
from {{ ref('train_pairs') }}
where english_query_id is not null
group by lang
having count(*) > {{ setting('translated_queries') }}
