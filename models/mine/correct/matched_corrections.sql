-- One row per entry of `corrections`, with the pair that it applies to. `pair_id` is null if it matches none.
-- depends_on: {{ ref('correction_faults') }}
with pairs as (
    select * from {{ ref('selected_pairs') }}
),

pages as (
    select * from {{ ref('selected_pages') }}
)

select
    corrections.*,
    if(corrections.action = 'drop' or pages.page_id is not null, pairs.pair_id, null) as pair_id,
    pairs.source_pair_id,
    pages.copy_group
from {{ ref('corrections') }} as corrections
left join pairs using (query_id)
left join pages on corrections.docid = pages.page_id
