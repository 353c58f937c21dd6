-- One row per distinct page, with one of the places where it lies.
with published as (
    select
        path,
        file_row,
        unnest(page_ids) as page_id,
        generate_subscripts(page_ids, 1) - 1 as image_index
    from {{ ref('source_rows') }}
),

own as (
    select
        path,
        file_row,
        page_id,
        text_layer
    from {{ ref('own_pages') }}
),

places as (
    select * from published
    union all by name
    select * from own
)

select
    page_id,
    path,
    file_row,
    image_index,
    text_layer
from places
where page_id is not null
qualify row_number() over (partition by page_id order by text_layer nulls last, path, file_row, image_index) = 1
