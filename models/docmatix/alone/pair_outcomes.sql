-- One row per Docmatix question, with what became of it.
{{ config(materialized='table', contract={'enforced': true}, post_hook='{{ copy_to_parquet() }}') }}

select
    pair_id,
    source_dataset,
    original_id,
    query,
    lang,
    document,
    page,
    page_id,
    coalesce(defect, 'kept') as outcome,
    detail,
    null::bigint as row_idx
from {{ ref('given_pairs') }}
