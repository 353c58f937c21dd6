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
        '{} gives no pair with both a query and a page. Check its files and, for a new source, '
        || 'that source_pairs.sql lists its staging model.',
        sources.source_dataset
    ) as message
from sources
anti join usable_pairs using (source_dataset)
