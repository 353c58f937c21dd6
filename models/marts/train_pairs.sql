with numbered_rows as (
    select * from {{ ref('numbered_rows') }}
),

page_texts as (
    select * from {{ ref('page_texts') }}
),

pool as (
    select * from {{ ref('pool') }}
),

-- Pairs on one page can each bring their own text. A translation has that of its English pair.
pair_texts as (
    select
        numbered_rows.query_id,
        pool.source_text
    from numbered_rows
    inner join pool using (pair_id)
)

select
    numbered_rows.row_idx,
    numbered_rows.query,
    coalesce(pair_texts.source_text, page_texts.text) as positive_text,
    numbered_rows.lang,
    numbered_rows.source_dataset,
    numbered_rows.original_id,
    numbered_rows.cluster_id,
    numbered_rows.query_id,
    numbered_rows.page_id,
    numbered_rows.english_query_id
from numbered_rows
inner join page_texts using (page_id)
left join pair_texts on coalesce(numbered_rows.english_query_id, numbered_rows.query_id) = pair_texts.query_id
order by numbered_rows.row_idx
