-- One row per page that may be exported, with where it lies and the text that came with it: the page of each selected
-- pair and, for the corpus layout, every other page of the user's documents that is neither a benchmark's nor held out.
with wanted as (
    select
        page_id,
        true as is_positive
    from {{ ref('selected_pairs') }}
    union all
    select
        page_id,
        false as is_positive
    from {{ ref('own_document_pages') }}
    anti join {{ ref('leaked_pages') }} using (page_id)
    anti join {{ ref('held_out_pages') }} using (page_id)
    where {{ writes('corpus') }}
),

selected as (
    select
        page_id,
        coalesce(copy_groups.copy_group, page_id) as copy_group,
        bool_or(wanted.is_positive) as is_positive
    from wanted
    left join {{ ref('copy_groups') }} as copy_groups using (page_id)
    group by all
),

pairs_with_text as (
    select
        pool.*,
        selected.copy_group
    from {{ ref('pool') }} as pool
    inner join selected using (page_id)
    where pool.source_text is not null
),

-- A leak's text may hold the benchmark's answer. So a page takes its text only from clean pairs and their duplicates
-- or, failing those, from a row that has no query at all.
lenders as (
    select pairs_with_text.*
    from pairs_with_text
    semi join {{ ref('clean_pairs') }} using (normalized_query, copy_group)
    union all
    select * from pairs_with_text
    where defect = 'empty_query'
),

source_texts as (
    select
        page_id,
        min_by(source_text, (defect is not null, priority, source_text)) as source_text
    from lenders
    group by page_id
),

pages as (
    select * from {{ ref('pages') }}
)

select
    {{ page_location() }},
    row_number() over (order by pages.page_id) as page_key,
    selected.is_positive,
    selected.copy_group,
    pages.text_layer,
    source_texts.source_text
from selected
inner join pages using (page_id)
left join source_texts using (page_id)
