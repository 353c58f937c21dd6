-- One row per benchmark that has pages, with the rows that are on other pages of its documents.
with benchmark_places as (
    select
        {{ benchmark_name('source_dataset') }} as benchmark,
        document_id,
        page_id
    from {{ ref('document_pages') }}
    where role = 'benchmark'
),

leaks as (
    select leaked_pages.*
    from {{ ref('leaked_pages') }} as leaked_pages
    inner join {{ ref('pages') }} as pages on leaked_pages.benchmark_page_id = pages.page_id
    where pages.defect is null and not {{ looks_blank('pages') }}
),

-- A page that many documents show is boilerplate, and does not make them the benchmark's.
holders as (
    select
        places.document_id,
        leaks.benchmark_page_id as page_id
    from {{ ref('document_pages') }} as places
    inner join leaks using (page_id)
    where places.role = 'training'
    qualify count(distinct places.document_id) over (partition by leaks.benchmark_page_id) <= 3
),

shared as (
    select
        benchmark,
        document_id
    from benchmark_places
    union
    select
        benchmark_places.benchmark,
        holders.document_id
    from benchmark_places
    inner join holders using (page_id)
)

select
    shared.benchmark,
    count(train_pairs.row_idx) as shared_rows,
    count(distinct train_pairs.document_id) as shared_documents,
    concat(
        format('Training rows that share a document with the benchmark {}: {}.', shared.benchmark, shared_rows),
        if(shared_rows > 0, ' Its pages are kept out, but a score on it will still flatter the trained model.', '')
    ) as message
from shared
left join {{ ref('train_pairs') }} as train_pairs using (document_id)
group by shared.benchmark
