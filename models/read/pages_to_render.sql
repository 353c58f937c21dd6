-- One row per page of a named file that the build needs.
-- depends_on: {{ ref('reference_faults') }}
with file_references as (
    select
        *,
        -- The other pages of the training documents serve as negatives, for queries and splits, or to find a page.
        page is null or role = 'training' and (
            {{ writes('corpus') }} or coalesce({{ setting('written_queries') }}, 0) > 0
            or {{ setting('splits') }} is not null or bool_or(page is null and content = 'own_pairs') over ()
        ) as is_whole
    from {{ ref('file_references') }}
    where file_id is not null and defect is null
),

files as (
    select
        file_id,
        is_pdf,
        fingerprint,
        min(source_file) as source_file,
        if(bool_or(is_whole), generate_series(1, page_count), list(distinct page)) as pages
    from file_references
    group by file_id, is_pdf, fingerprint, page_count
)

select
    * exclude (pages),
    unnest(pages) as page
from files
