-- One row per pair and page that a reviewer found to answer it. That holds for the page's copies, in every language.
with marks as (
    select * from {{ ref('matched_corrections') }}
    where action = 'not_negative' and pair_id is not null
)

select distinct
    pairs.pair_id,
    pages.page_key,
    pages.page_id
from marks
inner join {{ ref('selected_pairs') }} as pairs using (source_pair_id)
inner join {{ ref('selected_pages') }} as pages on marks.copy_group = pages.copy_group
