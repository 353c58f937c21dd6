with negatives as (
    {{ negative_pages() }}
),

english as (
    select * from {{ ref('train_pairs') }}
),

-- A translation is checked in both its own words and the English ones.
wordings as (
    select
        negatives.row_idx,
        negatives.page_id,
        unnest([negatives.query, english.query]) as query
    from negatives
    left join english on negatives.english_query_id = english.query_id
),

normalized as (
    select
        *,
        {{ normalize('query') }} as normalized_query
    from wordings
)

select normalized.*
from normalized
semi join {{ ref('known_positives') }} using (normalized_query, page_id)
