-- One row per set of repository files that this build reads, with its local copy if there is one.
with sources as (
    select
        *,
        source_dataset = 'docmatix_ir' and {{ setting('rebuild_docmatix') }} as is_rebuilt
    from {{ ref('sources') }}
    where list_contains({{ setting('sources') }}, source_dataset)
),

vidore_repos as (
    select * from {{ ref('vidore_repos') }}
    where list_contains({{ setting('benchmarks') }}, 'vidore')
),

demo_repos as (
    select * from {{ ref('demo_repos') }}
),

parts as (
    select
        source_dataset as dataset,
        'pairs' as part,
        repo,
        revision,
        files,
        read_columns
    from sources
    where not is_rebuilt
    union all
    select
        source_dataset as dataset,
        'corpus' as part,
        corpus_repo as repo,
        corpus_revision as revision,
        corpus_files as files,
        corpus_columns || if(is_rebuilt, ' texts', '') as read_columns
    from sources
    where corpus_repo is not null
    union all
    select
        repo as dataset,
        'benchmark' as part,
        repo,
        revision,
        query_files as files,
        'query' as read_columns
    from vidore_repos
)

select
    parts.dataset,
    parts.part,
    parts.repo,
    parts.revision,
    parts.files,
    string_split(parts.read_columns, ' ') as read_columns,
    -- A trial still reads every benchmark in full.
    if(parts.part = 'benchmark', null, {{ setting('max_source_files') }}) as most_files,
    coalesce(map_extract_value({{ setting('local_repos') }}, parts.repo), demo_repos.folder) as folder
from parts
left join demo_repos using (repo)
order by parts.part, parts.dataset
