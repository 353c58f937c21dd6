-- One row per set of files that this build reads, published or the user's own, with its local copy if there is one.
with sources as (
    select
        *,
        source_dataset = 'docmatix_ir' and {{ setting('rebuild_docmatix') }} as is_rebuilt
    from {{ ref('sources') }}
    where list_contains({{ setting('sources') }}, source_dataset)
),

own_sources as (
    select * from {{ ref('own_sources') }}
),

-- The benchmark `vidore` is the only entry with neither a path nor a repository.
vidore_repos as (
    select * from {{ ref('vidore_repos') }}
    where (select bool_or(own_sources.path is null and own_sources.repo is null) from own_sources)
),

demo_repos as (
    select * from {{ ref('demo_repos') }}
),

published as (
    select
        source_dataset as dataset,
        'training' as role,
        'pairs' as content,
        repo,
        revision,
        files,
        read_columns
    from sources
    where not is_rebuilt
    union all
    select
        source_dataset as dataset,
        'training' as role,
        'corpus' as content,
        corpus_repo as repo,
        corpus_revision as revision,
        corpus_files as files,
        corpus_columns || if(is_rebuilt, ' texts', '') as read_columns
    from sources
    where corpus_repo is not null
    union all
    select
        repo as dataset,
        'benchmark' as role,
        unnest(['benchmark_queries', 'benchmark_pages']) as content,
        repo,
        revision,
        unnest([query_files, page_files]) as files,
        unnest(['query', 'image']) as read_columns
    from vidore_repos
),

-- A column that the user named must be there. One with its usual name is read if it is.
own as (
    select
        name as dataset,
        role,
        case when role = 'benchmark' then 'own_benchmark' when has_pairs then 'own_pairs' else 'own_documents' end
            as content,
        entry,
        repo,
        revision,
        files,
        path as folder,
        map_from_entries(list_filter(
            [
                ('query', coalesce(query, 'query')),
                ('image', coalesce(image, 'image')),
                ('id', id),
                ('lang', lang),
                ('text', text)
            ],
            lambda named: named[2] <> ''
        )) as read_columns,
        [if(id is null, 'id', null), if(lang is null, 'lang', null), if(text is null, 'text', null)] as optional_columns
    from own_sources
    where coalesce(path, repo) is not null
),

all_sets as (
    select
        * exclude (read_columns),
        map(string_split(read_columns, ' '), string_split(read_columns, ' ')) as read_columns
    from published
    union all by name
    select * from own
)

select
    all_sets.dataset,
    all_sets.role,
    all_sets.content,
    all_sets.entry,
    all_sets.repo,
    all_sets.revision,
    all_sets.files,
    all_sets.read_columns,
    coalesce(all_sets.optional_columns, []) as optional_columns,
    -- A trial still reads every benchmark in full.
    if(all_sets.role = 'benchmark', null, {{ setting('max_source_files') }}) as most_files,
    coalesce(all_sets.folder, map_extract_value({{ setting('local_repos') }}, all_sets.repo), demo_repos.folder)
        as folder
from all_sets
left join demo_repos using (repo)
order by all_sets.content, all_sets.dataset, all_sets.entry
