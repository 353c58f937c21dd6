-- One row per page of own files that a pair names. If any pair's page is to be found, every page of every file.
with own_rows as (
    select
        *,
        bool_or(page_number is null) over () as is_searched
    from {{ ref('own_rows') }}
),

files as (
    select
        file_id,
        is_pdf,
        min(source_file) as source_file,
        if(is_searched, generate_series(1, page_count), list(distinct page_number)) as page_numbers
    from own_rows
    group by file_id, is_pdf, page_count, is_searched
)

select
    file_id,
    is_pdf,
    source_file,
    unnest(page_numbers) as page_number
from files
