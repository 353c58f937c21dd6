-- One row per exported row and retrieved page that is neither barred nor a copy of a better-ranked one.
{{ config(materialized='view') }}

with rankings as (
    select * from {{ ref('rankings') }}
),

numbered_rows as (
    select * from {{ ref('numbered_rows') }}
),

barred_pages as (
    select * from {{ ref('barred_pages') }}
),

copies as (
    select
        first_row_idx as page_number,
        copy_group
    from {{ ref('exported_pages') }}
    qualify count(*) over (partition by copy_group) > 1
),

repeats as (
    select * from ({{ retrieved_copies('rankings', 'copies') }}) as retrieved
    where is_repeat
),

candidates as (
    select
        numbered_rows.query_id,
        numbered_rows.row_idx,
        numbered_rows.normalized_query,
        rankings.positive_scores[1] as positive_score,
        unnest(rankings.page_numbers) as page_number,
        unnest(rankings.scores) as score,
        generate_subscripts(rankings.scores, 1) as candidate_rank
    from rankings
    inner join numbered_rows using (query_id)
)

select
    candidates.row_idx,
    candidates.page_number as neg_row_idx,
    candidates.score,
    candidates.positive_score,
    candidates.candidate_rank
from candidates
anti join barred_pages using (normalized_query, page_number)
anti join repeats using (query_id, page_number)
