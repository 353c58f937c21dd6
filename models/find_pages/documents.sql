-- One row per searched document, with its pages in order.
select
    corpus,
    document_id,
    file_id,
    list(page_index order by page_index) as page_indexes,
    list(page_id order by page_index) as page_ids,
    list(page_number order by page_index) as page_numbers
from {{ ref('document_pages') }}
group by corpus, document_id, file_id
