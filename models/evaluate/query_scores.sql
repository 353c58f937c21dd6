-- One row per model, split and query, with the metrics as trec_eval defines them.
-- depends_on: {{ ref('eval_faults') }}
with queries as (
    select * from {{ ref('eval_queries') }}
),

retrieved as (
    select
        model,
        split,
        pair_id as id,
        unnest(page_keys) as page_key,
        unnest(scores) as score
    from {{ ref('eval_rankings') }}
),

-- Like trec_eval, this puts the higher id first among equal scores.
ranked as (
    select
        retrieved.*,
        pages.page_id,
        row_number() over (
            partition by retrieved.model, split, retrieved.id order by retrieved.score desc, pages.page_id desc
        ) as rank
    from retrieved
    inner join {{ ref('eval_pages') }} as pages using (split, page_key)
),

hits as (
    select
        ranked.model,
        split,
        id,
        min(ranked.rank) as best_rank,
        count(*) filter (ranked.rank <= 10) as in_top_ten,
        sum(1 / log2(ranked.rank + 1) order by ranked.rank) filter (ranked.rank <= 10) as gain
    from ranked
    inner join queries using (split, id)
    where list_contains(queries.positive_page_ids, ranked.page_id)
    group by all
)

select
    models.model,
    queries.* exclude (positive_page_ids), -- noqa: RF02
    len(queries.positive_page_ids) as positives,
    hits.best_rank,
    coalesce(hits.gain, 0) / list_sum(list_transform(range(least(positives, 10)), lambda step: 1 / log2(step + 2)))
        as ndcg_at_10,
    if(hits.best_rank = 1, 1, 0) / positives as recall_at_1,
    coalesce(hits.in_top_ten, 0) / positives as recall_at_10
from queries
cross join {{ ref('evaluated_models') }} as models
left join hits on models.model = hits.model and queries.split = hits.split and queries.id = hits.id
