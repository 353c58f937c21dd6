-- One row per page that an exported row shows, with where it lies and the text that came with it.
with first_rows as (
    select
        page_id,
        copy_group,
        min(row_idx) as first_row_idx
    from {{ ref('numbered_rows') }}
    group by page_id, copy_group
),

source_texts as (
    select
        page_id,
        min_by(source_text, (priority, source_text)) as source_text
    from {{ ref('pool') }}
    where source_text is not null
    group by page_id
),

pages as (
    select * from {{ ref('pages') }}
)

select
    {{ page_location() }},
    pages.text_layer,
    first_rows.copy_group,
    first_rows.first_row_idx,
    source_texts.source_text
from first_rows
inner join pages using (page_id)
left join source_texts using (page_id)
