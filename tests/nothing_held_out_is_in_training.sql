-- It starts from the documents, and covers positives, negatives, their copies, and queries in any language.
with held_out_documents as (
    select * from {{ ref('document_splits') }}
    where split <> 'train'
),

held_out as (
    select coalesce(copy_groups.copy_group, page_id) as copy_group
    from {{ ref('document_pages') }}
    semi join held_out_documents using (document_id)
    left join {{ ref('copy_groups') }} as copy_groups using (page_id)
),

-- A negative of the published layout is some row's positive.
exported as (
    select page_id from {{ ref('train_pairs') }}
    union all
    select page_id from {{ ref('corpus_pages') }}
),

asked as (
    select
        true as is_training,
        query
    from {{ ref('train_pairs') }}
    where {{ setting('splits') }} is not null
    union all
    select
        false as is_training,
        query
    from {{ ref('eval_queries') }}
),

queries as (
    select
        *,
        {{ normalize('query') }} as normalized_query
    from asked
)

select page_id as leak
from exported
left join {{ ref('copy_groups') }} as copy_groups using (page_id)
where coalesce(copy_groups.copy_group, page_id) in (select held_out.copy_group from held_out)

union all

select min(query) as leak
from queries
group by {{ loosen('normalized_query') }}
having count(distinct is_training) > 1
