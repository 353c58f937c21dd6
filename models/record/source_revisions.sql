-- One row per repository or own source that was read. What lies on disk has no revision, so pairs also get a digest.
with parts as (
    select distinct
        dataset,
        contains(part, 'benchmark') as is_benchmark,
        repo,
        if(folder is null, revision, null) as revision
    from {{ ref('repo_parts') }}
    union all by name
    select distinct
        dataset,
        part = 'benchmark' as is_benchmark
    from {{ ref('own_rows') }}
),

contents as (
    select
        source_dataset as dataset,
        false as is_benchmark,
        md5(sum(md5_number_lower(query_id))::varchar) as pairs_digest
    from {{ ref('pool') }}
    group by source_dataset
),

licences as (
    select
        source_dataset as dataset,
        licence
    from {{ ref('sources_in_use') }}
)

select
    dataset,
    is_benchmark,
    parts.repo,
    parts.revision,
    contents.pairs_digest,
    if(is_benchmark, null, licences.licence) as licence
from parts
left join contents using (dataset, is_benchmark)
left join licences using (dataset)
order by all
