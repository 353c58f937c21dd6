-- One row per file or folder on disk that the tables were made from, with the model that looks for it.
{{ config(materialized='replace_view') }}

with local_sets as (
    select * from {{ ref('file_sets') }}
    where folder is not null
),

tables as (
    select distinct
        source_rows.path,
        local_sets.folder
    from {{ ref('source_rows') }} as source_rows
    inner join local_sets using (dataset, content)
),

files as (
    select
        'named_files' as reader,
        source_file as path
    from {{ ref('named_files') }}
    union
    select
        'corrections' as reader,
        {{ setting('corrections') }} as path
    union
    -- A new document shows as a change of the folder that it lies in.
    select
        'source_files' as reader,
        parse_dirpath(source_file) as path
    from {{ ref('source_rows') }}
    where content = 'own_documents'
    union
    select
        'source_rows' as reader,
        path
    from tables
    union
    -- A new shard shows as a change of its folder.
    select
        'source_files' as reader,
        unnest([folder, if(starts_with(parse_dirpath(path), folder), parse_dirpath(path), null)]) as place
    from tables
    where folder <> path
)

select * from files
where path is not null
