-- One row per own page, as the retrieval step takes it.
{{ config(materialized='replace_view') }}

select
    'own' as search,
    page_id,
    pages.page_key,
    texts.text
from {{ ref('own_pages') }} as pages
inner join {{ ref('own_page_texts') }} as texts using (page_id)
