-- One row per distinct PDF or image of `data` that can be opened, with the pages of it that the build will read.
with files as (
    select
        file_id,
        is_pdf,
        fingerprint,
        page_count,
        seen_pages,
        min(source_file) as source_file,
        min(query) as query,
        sum(pairs) as pair_count,
        bool_or(is_document) or coalesce({{ setting('written_queries') }}, 0) > 0 as is_for_writer,
        list_intersect(flatten(list(named_pages)), generate_series(1, page_count)) as labelled
    from {{ ref('found_files') }}
    where defect is null
    group by file_id, is_pdf, fingerprint, page_count, seen_pages
)

select
    *,
    if(
        is_for_writer or {{ writes('corpus') }} or {{ setting('splits') }} is not null or {{ setting('find_pages') }},
        generate_series(1, page_count),
        labelled
    ) as pages
from files
