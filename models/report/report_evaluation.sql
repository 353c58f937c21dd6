-- One row per evaluated model, split and kind of author, with its scores over all sources.
with means as (
    select
        split,
        written_by,
        model,
        sum(queries)::bigint as query_count,
        {% for metric in ['ndcg_at_10', 'recall_at_1', 'recall_at_10'] %}
            weighted_avg({{ metric }}, queries) as {{ metric }}{% if not loop.last %},{% endif %}
        {% endfor %}
    from {{ ref('retrieval_scores') }}
    group by split, written_by, model
)

select
    models.place,
    means.*,
    differences.* exclude (model, split, written_by, queries), -- noqa: RF02
    concat(
        format(
            '{}, {} {} queries: {} has nDCG@10 {:.3f}',
            split, means.query_count, if(written_by = 'model', 'written', 'given'), model, means.ndcg_at_10
        ),
        format(', {:+.3f}', differences.difference),
        format(' (95%: {:+.3f} to {:+.3f})', differences.low, differences.high),
        ': ' || differences.verdict,
        '.'
    ) as message
from means
inner join {{ ref('evaluated_models') }} as models using (model)
left join {{ ref('score_differences') }} as differences using (model, split, written_by)
