-- One row per row of train/ in the corpus layout, with Tevatron's column names.
{{ config(materialized='replace_view') }}

with train_pairs as (
    select * from {{ ref('train_pairs') }}
),

entries as (
    select * from {{ ref('own_sources') }}
    where role = 'training'
),

named_columns as (
    select
        pairs.query_id,
        entries.metadata as column_names
    from {{ ref('selected_pairs') }} as pairs
    inner join {{ ref('pool') }} as pool on pairs.source_pair_id = pool.pair_id
    inner join entries using (entry)
)

select
    train_pairs.row_idx,
    -- Tevatron fails on a row without negatives, so those are set apart, unless no row has any.
    if(len(mined.neg_page_ids) = 0 and max(len(mined.neg_page_ids)) over () > 0, 'without_negatives', 'train') as split,
    query_id,
    train_pairs.query as query_text,
    [train_pairs.page_id] as positive_document_ids,
    mined.neg_page_ids as negative_document_ids,
    [mined.positive_score] as positive_scores,
    mined.neg_scores as negative_scores,
    train_pairs.lang,
    train_pairs.source_dataset,
    train_pairs.original_id,
    train_pairs.written_by,
    train_pairs.document,
    train_pairs.page,
    train_pairs.cluster_id,
    -- A column leaves the machine only if the pair's own entry names it.
    map_from_entries(list_filter(
        map_entries(train_pairs.metadata), lambda cell: list_contains(named_columns.column_names, cell['key'])
    )) as metadata
from train_pairs
inner join {{ ref('corpus_negatives') }} as mined on train_pairs.row_idx = mined.query_row_idx
left join named_columns using (query_id)
