-- One row per search, pair and negative: the best candidates that do not answer, and that the layout can name.
-- depends_on: {{ ref('rejection_faults') }}
with rejected as (
    select * from {{ ref('rejected_pairs') }}
),

-- The pages that no row will show, since all their pairs are rejected.
orphans as (
    select pairs.page_id
    from {{ ref('selected_pairs') }} as pairs
    left join rejected using (pair_id)
    group by pairs.page_id
    having count(rejected.outcome) = count(*)
),

answering as (
    select * from {{ ref('verdicts') }}
    where answers and not is_positive
)

select candidates.*
from {{ ref('hard_candidates') }} as candidates
anti join rejected using (pair_id)
anti join answering using (pair_id, page_id)
anti join {{ ref('marked_pages') }} using (pair_id, page_id)
where
    page_id not in (select orphans.page_id from orphans)
    or (candidates.search = 'corpus' and page_id in (select own.page_id from {{ ref('own_document_pages') }} as own))
qualify
    row_number() over (partition by candidates.search, pair_id order by candidates.candidate_rank)
    <= {{ setting('negatives') }}
