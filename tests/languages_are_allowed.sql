-- A translation is in one of the requested languages, and any other row in a language of the pool.
select
    row_idx,
    lang
from {{ ref('train_pairs') }}
where not if(
    english_query_id is null,
    lang in (select clean_pairs.lang from {{ ref('clean_pairs') }} as clean_pairs),
    list_contains({{ setting('languages') }}, lang)
)
