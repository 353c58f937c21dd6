-- One row per two pages that are the same but for their size and encoding. All limits are in levels from 0 to 255.
{{ config(materialized='replace_view') }}

select
    page_id,
    other_page_id,
    detail = 0 and tint = 0 as is_identical
from {{ ref('page_differences') }}
where
    -- No spot stands out from what the encoding did to all the print.
    detail <= 8 + 2 * noise
    -- And none differs as much as an 8 pt "6" does from an "8", which is less the coarser the smaller page is.
    and detail <= least(16 * (dpi / 72) ** 2.2, 40)
    -- JPEG smears the colour of small things, so that gets more room, though only where there is such noise.
    and tint <= if(is_one_grey, 8, least(8 + 7 * noise, 48))
    and shade <= 6 + 2 * noise
