select 1 as unused from {{ ref('repo_parts') }}
