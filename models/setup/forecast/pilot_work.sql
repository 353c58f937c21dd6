-- One row per usable page of the sample, if this command is a forecast, with what the build would do to it.
with rendered as (
    select
        *,
        null::varchar as source_text,
        null::varchar as image_column,
        null::bigint as image_index
    from {{ ref('pilot_renders') }}
    where {{ is_forecast() }} and defect is null
    qualify row_number() over (partition by page_id order by file_id, page) = 1
),

unread as (
    {{ pages_to_ocr('rendered', 'rendered', 'rendered') }}
)

select
    {{ page_location() }},
    chosen.place,
    chosen.query,
    chosen.is_for_writer,
    coalesce(pages.text_layer, '') as text,
    pages.layer_lines,
    pages.page_id in (select unread.page_id from unread) as needs_ocr
from rendered as pages
left join {{ ref('pilot_pages') }} as chosen using (file_id, page)
