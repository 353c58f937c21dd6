-- One row per reason why the pool cannot be built on. Any row stops the build.
{{ config(post_hook='{{ stop_on_messages() }}') }}

with pool as (
    select * from {{ ref('pool') }}
),

sources as (
    select * from {{ ref('sources_in_use') }}
),

languages as (
    select * from {{ ref('languages') }}
),

usable_pairs as (
    select * from pool
    where defect is null
)

select
    format(
        '{}: lang ''{}'' is not a two-letter language code such as en or fr.',
        min_by(coalesce(pool.origin, pool.source_dataset), pool.source_row), pool.lang
    ) as message
from pool
anti join languages using (lang)
group by pool.lang

union all

select
    format(
        '{} gives no pair with both a query and a page: see the table pool. For a new source, check '
        || 'that source_pairs.sql lists its staging model.',
        sources.source_dataset
    ) as message
from sources
anti join usable_pairs using (source_dataset)
where sources.is_partly_fetched is not true

union all

-- Where pairs point into a corpus by id, ids that mean something else would show as missing pages.
select
    format(
        '{} has no page for {} of its {} queries, such as that with id {}. Its files do not fit together: '
        || 'check its revisions in seeds/sources.csv, and local_repos.',
        source_dataset,
        count(*) filter (defect = 'missing_page'),
        count(*),
        min(original_id) filter (defect = 'missing_page')
    ) as message
from pool
where normalized_query <> ''
group by source_dataset
having count(*) filter (defect = 'missing_page') > 0.1 * count(*)
