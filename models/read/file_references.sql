-- One row per source row that names a file, with the page that it means or the reason why there is none.
-- A null `page` means the whole document: for a pair, its page is yet to be found.
{{ config(materialized='replace_view') }}

with source_rows as (
    select * from {{ ref('source_rows') }}
    -- Every row of a pairs file is meant to name a file, even if that cell is empty.
    where file is not null or (content = 'own_pairs' and image_column is null)
),

named as (
    select
        source_rows.role,
        source_rows.content,
        source_rows.dataset,
        source_rows.source_row,
        source_rows.file,
        source_rows.document,
        coalesce(source_rows.fields ->> 'origin', source_rows.path || ', row ' || source_rows.file_row) as origin,
        files.*,
        -- Beside a single image, a benchmark's `page` can only tell where that was taken from.
        if(
            source_rows.role = 'benchmark' and not files.is_pdf and files.page_count = 1,
            null,
            (source_rows.fields ->> 'page')::bigint
        ) as given_page
    from source_rows
    left join {{ ref('named_files') }} as files using (source_file)
),

judged as (
    select
        *,
        given_page not between 1 and page_count as is_out_of_range,
        page_count > 1 and (content <> 'own_pairs' or {{ setting('find_pages') }}) as may_be_whole
    from named
)

select
    * exclude (defect, reason, is_out_of_range, may_be_whole),
    coalesce(given_page, if(may_be_whole, null, 1)) as page,
    case
        when source_file is null then 'missing_file'
        when defect is not null then defect
        when is_out_of_range then 'page_out_of_range'
    end as defect,
    case
        when file is null then '''file'' is empty'
        when source_file is null then 'there is no such file'
        when reason is not null then reason
        when is_out_of_range then format('it has pages 1 to {}, and no {}', page_count, given_page)
    end as reason
from judged
