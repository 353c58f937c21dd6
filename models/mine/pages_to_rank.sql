-- One row per search and page that it ranks. The published layout can name only pages that are some row's positive.
{{ config(materialized='replace_view') }}

select
    searches.search,
    pages.page_id,
    pages.page_key,
    pages.copy_group,
    page_texts.text
from {{ ref('selected_pages') }} as pages
inner join {{ ref('page_texts') }} as page_texts using (page_id)
cross join (values ('published'), ('corpus')) as searches (search)
where if(searches.search = 'published', pages.is_positive and {{ writes('published') }}, {{ writes('corpus') }})
