-- One row per held-out split and query, with every page of that split's corpus that is known to answer it.
with held_out as (
    select * from {{ ref('dropped_pairs') }}
    where outcome = 'held_out'
),

-- The same words on several pages are one query. If both a person and the writer asked it, it is the person's.
queries as (
    select
        pages.split,
        pool.loose_query,
        pool.query,
        pool.lang,
        pool.source_dataset,
        pool.written_by,
        pages.family
    from {{ ref('pool') }} as pool
    semi join held_out using (pair_id)
    inner join {{ ref('held_out_pages') }} as pages using (page_id)
    qualify
        row_number() over (
            partition by pages.split, pool.loose_query
            order by pool.written_by = 'model', pool.priority, pool.query, pool.query_id
        ) = 1
),

answers as (
    select
        known.loose_query,
        coalesce(copy_groups.copy_group, known.page_id) as copy_group
    from {{ ref('known_positives') }} as known
    semi join queries using (loose_query)
    left join {{ ref('copy_groups') }} as copy_groups using (page_id)
),

positives as (
    select
        pages.split,
        answers.loose_query,
        list_sort(list(distinct pages.page_id)) as positive_page_ids
    from answers
    inner join {{ ref('eval_pages') }} as pages using (copy_group)
    group by all
)

select
    md5(loose_query) as id,
    queries.* exclude (loose_query), -- noqa: RF02
    positives.positive_page_ids
from queries
inner join positives using (split, loose_query)
