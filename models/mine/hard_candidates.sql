-- One row per search, pair and allowed page that scores below the positive, as many as can be needed.
with marked as (
    select
        pair_id,
        page_key
    from {{ ref('marked_pages') }}
),

best as (
    select * from {{ ref('allowed_candidates') }}
    where
        {{ is_below_positive(setting('margin')) }}
        -- A judge's candidates stay as they are, or a correction would give it a new one to read.
        and ({{ setting('judge') }} is not null or (pair_id, page_key) not in (select marked.* from marked))
    qualify
        row_number() over (partition by search, pair_id order by candidate_rank)
        <= if({{ setting('judge') }} is null, {{ setting('negatives') }}, {{ setting('judge_depth') }})
)

select
    best.search,
    best.pair_id,
    pages.page_id,
    best.score,
    best.candidate_rank
from best
inner join {{ ref('selected_pages') }} as pages using (page_key)
