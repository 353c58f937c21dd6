-- One row per exported row, in a stable shuffled order. Only here do rows get their numbers.
with pairs as (
    select selected_pairs.* from {{ ref('selected_pairs') }} as selected_pairs
    anti join {{ ref('rejected_pairs') }} using (pair_id)
),

page_texts as (
    select * from {{ ref('page_texts') }}
),

pool as (
    select * from {{ ref('pool') }}
),

failed_checks as (
    select
        pair_id,
        list(outcome order by place) as outcomes
    from {{ ref('failed_checks') }}
    group by pair_id
)

select
    row_number() over (order by {{ stable_hash('row', 'pairs.query_id') }}) - 1 as row_idx,
    pairs.query,
    -- Pairs on one page can each bring their own text.
    coalesce(pool.source_text, page_texts.text) as positive_text,
    pairs.lang,
    pairs.source_dataset,
    pairs.original_id,
    pairs.cluster_id,
    pairs.query_id,
    pairs.page_id,
    pairs.english_query_id,
    pairs.pair_id,
    pool.document_id,
    pool.document,
    pool.page,
    coalesce(pool.metadata, map()) as metadata,
    if(pairs.english_query_id is null, pool.written_by, 'translator') as written_by,
    coalesce(failed_checks.outcomes, []) as failed_checks
from pairs
inner join page_texts on pairs.page_id = page_texts.page_id
inner join pool on pairs.source_pair_id = pool.pair_id
left join failed_checks on pairs.source_pair_id = failed_checks.pair_id
order by row_idx
