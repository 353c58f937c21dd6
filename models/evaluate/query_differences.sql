-- One row per model but the first, split and query, with how it differs from the first model.
{{ config(materialized='replace_view') }}

with placed as (
    select
        scores.*,
        models.place
    from {{ ref('query_scores') }} as scores
    inner join {{ ref('evaluated_models') }} as models using (model)
)

select
    other.*,
    baseline.model as baseline,
    baseline.best_rank as baseline_rank,
    other.ndcg_at_10 - baseline.ndcg_at_10 as difference
from placed as other
inner join placed as baseline using (split, id)
where baseline.place = 1 and other.place > 1
