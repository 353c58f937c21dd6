-- One row per page of the sample that is timed: 96 at even steps through all documents. A whole build takes it only if
-- it has many new pages, to see whether they fit the disk. Without own files, one empty row asks for drawn pages.
with pages as (
    select
        * exclude (pages),
        unnest(pages) as page
    from {{ ref('own_files') }}
    where
        {{ is_forecast() }}
        or (select sum(len(files.pages) - files.seen_pages) from {{ ref('own_files') }} as files) > 2000
),

numbered as (
    select
        *,
        row_number() over (order by source_file, page) as place,
        count(*) over () as all_pages
    from pages
)

select * from numbered
where place * 96 // all_pages > (place - 1) * 96 // all_pages
union all by name
select null::varchar as source_file
where {{ is_forecast() }} and not exists (from pages)
