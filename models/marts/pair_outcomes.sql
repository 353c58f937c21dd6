-- One row per source pair or attempted translation, with what became of it.
with pool as (
    select * from {{ ref('pool') }}
),

dropped_pairs as (
    select * from {{ ref('dropped_pairs') }}
    union all
    select * from {{ ref('rejected_pairs') }}
),

translations as (
    select * from {{ ref('checked_translations') }}
),

train_pairs as (
    select * from {{ ref('train_pairs') }}
)

select
    pair_id,
    pool.source_dataset,
    pool.original_id,
    pool.query,
    pool.lang,
    pool.document,
    pool.page,
    pool.page_id,
    coalesce(dropped_pairs.outcome, if(train_pairs.row_idx is null, 'not_sampled', 'kept')) as outcome,
    dropped_pairs.detail,
    train_pairs.row_idx
from pool
left join dropped_pairs using (pair_id)
left join train_pairs using (pair_id)

union all

select
    translations.query_id as pair_id,
    translations.source_dataset,
    translations.original_id,
    translations.query,
    translations.lang,
    english.document,
    english.page,
    translations.page_id,
    coalesce(translations.defect, dropped_pairs.outcome, if(train_pairs.row_idx is null, 'spare_translation', 'kept'))
        as outcome,
    coalesce(translations.detail, dropped_pairs.detail) as detail,
    train_pairs.row_idx
from translations
inner join pool as english on translations.source_pair_id = english.pair_id
left join dropped_pairs on translations.query_id = dropped_pairs.pair_id
left join train_pairs on translations.query_id = train_pairs.pair_id
