-- One row per step that has work: its items, how many of them are cached, and what the others will cost.
{{ config(post_hook='{{ print_forecast() }}') }}

with steps as (
    select
        steps.*,
        counted.* exclude (step), -- noqa: RF02
        models.model,
        models.is_served
    from {{ ref('forecast_steps') }} as steps
    inner join {{ ref('forecast_items') }} as counted using (step)
    left join {{ ref('model_files') }} as models using (role)
    where counted.items > 0 and (role is null or models.model is not null)
),

cache_folders as (
    select unnest(cache_folders, recursive := true) from {{ ref('machine') }} -- noqa: AL03
),

-- Rankings have a folder for each set of pages. Of any other kind, the folder last used is taken to be this build's.
saved as (
    select
        cache_kind,
        nullif(model, '') as model,
        if(cache_kind = 'rankings', sum(results), min_by(results, idle_days)) as results
    from cache_folders
    group by cache_kind, model
),

rates as (
    select * from {{ ref('pilot_rates') }}
    union all by name
    select distinct
        'render PDFs' as step,
        start_seconds,
        seconds_each,
        bytes_each
    from {{ ref('pilot_renders') }}
    union all by name
    select
        if(role = 'translator', 'translate', 'encode questions to place') as step,
        1 / queries_per_second as seconds_each
    from {{ ref('model_rates') }}
    where role in ('translator', 'dense_retriever')
),

page_size as (
    select
        max(if(step = 'gather pages', bytes_each, null)) as gathered_bytes,
        coalesce(gathered_bytes, max(if(step = 'render PDFs', bytes_each, null))) as page_bytes,
        max(if(step = 'gather pages', seconds_each, null)) as page_seconds
    from rates
),

costs as (
    select
        steps.place,
        step,
        steps.unit,
        steps.items,
        -- Only a page that an earlier build has seen can have results. With any new page, no ranking is finished.
        least(
            coalesce(saved.results, 0),
            round(steps.items * if(step = 'rank pages', floor(steps.seen_share), steps.seen_share))
        )::bigint as cached,
        steps.items - cached as left_to_do,
        left_to_do * coalesce(
            rates.bytes_each, if(step in ('gather pages', 'export'), page_size.page_bytes, null), steps.bytes_each
        ) - if(step = 'export', machine.output_bytes, 0) as disk_bytes,
        coalesce(left_to_do * rates.seconds_per_page * steps.pages_per_query, 0) as exact_seconds,
        -- A shortlist's index and audit cost as much as 700 exact queries, and each query about a twentieth of one.
        if(
            settings.search = 'shortlist' or (settings.search = 'auto' and exact_seconds > 600),
            least(0.05 + 700 / greatest(left_to_do, 1), 1),
            1
        ) * exact_seconds as search_seconds,
        if(
            left_to_do = 0,
            0,
            coalesce(rates.start_seconds, 0) + search_seconds
            + left_to_do * if(step = 'export', page_size.page_seconds, rates.seconds_each)
        ) as seconds,
        if(steps.is_served, left_to_do, null) as requests,
        requests * steps.tokens_each as tokens
    from steps
    left join saved on steps.cache_kind = saved.cache_kind and steps.model is not distinct from saved.model
    left join rates using (step)
    cross join page_size
    cross join {{ ref('settings') }} as settings
    cross join {{ ref('machine') }} as machine
),

-- A model that has just passed its trial was downloaded for it.
models_left as (
    select
        models.model,
        min(if(tried.model is null, models.missing_bytes, 0)) as missing_bytes
    from {{ ref('model_files') }} as models
    left join {{ ref('model_rates') }} as tried using (role)
    where not models.is_served
    group by models.model
),

downloads as (
    select
        'download models' as step,
        count(*) as items,
        count(*) filter (missing_bytes = 0) as cached,
        sum(missing_bytes) as download_bytes,
        sum(missing_bytes) as disk_bytes
    from models_left
    union all
    select
        'download sources' as step,
        sum(files) as items,
        sum(files - missing_files) as cached,
        sum(missing_bytes) as download_bytes,
        sum(disk_bytes) as disk_bytes
    from {{ ref('found_shards') }}
    where missing_files is not null
),

-- Each model and test takes about as long as those that were built so far.
gaps as (
    select epoch(built_at - lag(built_at) over (order by place)) as gap
    from {{ build_log() }}
),

all_steps as (
    select * from costs
    union all by name
    select
        downloads.*,
        steps.place,
        steps.unit,
        downloads.download_bytes / 125e6 as seconds -- at 1 Gbit/s, which is not measured
    from downloads
    inner join {{ ref('forecast_steps') }} as steps using (step)
    union all by name
    select
        19 as place,
        'SQL and tests' as step,
        'models' as unit,
        {{ graph.nodes | length if execute else 0 }} as items,
        items * avg(least(gaps.gap, 1)) as seconds
    from gaps
)

select
    place::int as place,
    step,
    unit,
    items::bigint as items,
    coalesce(cached, 0)::bigint as cached,
    coalesce(download_bytes, 0)::bigint as download_bytes,
    greatest(disk_bytes, 0)::bigint as disk_bytes,
    (seconds / 3600)::double as hours,
    requests::bigint as requests,
    tokens::bigint as tokens
from all_steps
where items > 0
order by place
