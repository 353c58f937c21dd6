-- One row per page of the user's data that a query is written for, or is checked against. None is a benchmark's.
-- depends_on: {{ ref('split_faults') }}
with own_pairs as (
    select * from {{ ref('given_pairs') }}
    where entry is not null and (defect is null or defect = 'empty_query')
),

wanted as (
    select page_id from own_pairs
    where defect is null
    union
    select page_id from {{ ref('own_document_pages') }}
),

-- A leak's text may hold the benchmark's answer, which the writer must not see.
source_texts as (
    select
        own_pairs.page_id,
        min_by(own_pairs.source_text, (own_pairs.defect is not null, own_pairs.priority, own_pairs.source_text))
            as source_text
    from own_pairs
    anti join {{ ref('benchmark_queries') }} using (loose_query)
    where own_pairs.source_text is not null
    group by own_pairs.page_id
)

select
    {{ page_location() }},
    row_number() over (order by pages.page_id) as page_key,
    coalesce(copy_groups.copy_group, pages.page_id) as copy_group,
    pages.text_layer,
    source_texts.source_text
from {{ ref('pages') }} as pages
semi join wanted using (page_id)
anti join {{ ref('leaked_pages') }} using (page_id)
left join {{ ref('copy_groups') }} as copy_groups using (page_id)
left join source_texts using (page_id)
