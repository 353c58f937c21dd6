-- One row per line that a build begins with.
{{ config(post_hook='{{ print_messages("place") }}') }}

with shards as (
    select * from {{ ref('found_shards') }}
    where role = 'training'
),

roles as (
    select
        role,
        name || if(is_served, ' (on your server)', '') as name
    from {{ ref('model_files') }}
)

select
    1 as place,
    format(
        'Documents: {:,}, with {:,} pages and {:,} pairs.', count(*), sum(page_count)::bigint, sum(pair_count)::bigint
    ) as message
from {{ ref('own_files') }}
having count(*) > 0

union all

select
    2 as place,
    concat(
        format('Datasets: {}, ', string_agg(distinct dataset, ', ' order by dataset)),
        format('in {:,} files of {}', sum(files)::bigint, {{ in_units('sum(bytes)') }}),
        format(', with {:,} pairs of your own', sum(own_rows)::bigint),
        '.'
    ) as message
from shards
having count(*) > 0

union all

select
    3 as place,
    'Benchmarks: ' || coalesce(string_agg(distinct name, ', ' order by name), 'none') || '.' as message
from {{ ref('own_sources') }}
where role = 'benchmark'

union all

select
    4 as place,
    'Models:' || string_agg(format('{}  {:<16}{}', chr(10), role, name), '' order by role, name) as message
from roles

union all

select
    5 as place,
    concat(
        format('Device: {}. CPU cores: {}.', coalesce(replace(gpus, chr(10), '; '), 'CPU'), cores),
        if(
            contains(gpus, chr(10)) and {{ setting('executor') }} = 'local',
            ' Encoding and ranking use only one of these cards. executor: ray uses them all.',
            ''
        )
    ) as message
from {{ ref('machine') }}
