-- One row per evaluated model, split, source, language and kind of author, with its mean scores.
select
    model,
    split,
    source_dataset,
    lang,
    written_by,
    count(*) as queries,
    avg(ndcg_at_10) as ndcg_at_10,
    avg(recall_at_1) as recall_at_1,
    avg(recall_at_10) as recall_at_10
from {{ ref('query_scores') }}
group by all
order by split, written_by, source_dataset, lang, model
