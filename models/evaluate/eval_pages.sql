-- One row per held-out split and page of its corpus: every page of its documents that is not a benchmark's.
select
    split_pages.*,
    own_pages.page_key,
    texts.text
from {{ ref('split_pages') }} as split_pages
inner join {{ ref('own_pages') }} as own_pages using (page_id)
inner join {{ ref('own_page_texts') }} as texts using (page_id)
