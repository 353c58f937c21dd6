{{ config(severity='warn') }}

select query_row_idx from {{ ref('row_rankings') }}
where len(neg_scores) = 0 and {{ setting('negatives') }} > 0
