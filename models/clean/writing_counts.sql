-- One row if queries were written, with what became of them. The build prints it.
{{ config(post_hook='{{ print_messages() }}') }}

with outcomes as (
    select
        coalesce(nullif(dropped.outcome, 'held_out'), 'kept') as outcome,
        count(*) as pairs
    from {{ ref('written_pairs') }}
    left join {{ ref('dropped_pairs') }} as dropped using (pair_id)
    group by all
),

totals as (
    select
        coalesce(sum(pairs), 0)::bigint as written,
        coalesce(sum(pairs) filter (outcome = 'kept'), 0)::bigint as kept,
        string_agg(pairs || ' ' || outcome, ', ' order by pairs desc, outcome asc) filter (outcome <> 'kept') as drops
    from outcomes
),

replies as (
    select
        count(*) as requests,
        count(*) filter (len(queries) = 0) as abstentions,
        count(*) filter (queries is null) as malformed
    from {{ ref('raw_queries') }}
),

counts as (
    select
        totals.*,
        replies.*
    from totals
    cross join replies
)

select
    *,
    format(
        '{}Of {} requests to the query_writer, {} gave no query and {} a malformed reply. '
        || 'Of its {} queries, {} are kept{}.',
        if(kept < {{ setting('written_queries') }}, 'Warning: fewer than written_queries are kept. ', ''),
        requests, abstentions, malformed, written, kept, coalesce('. Dropped: ' || drops, '')
    ) as message
from counts
where requests > 0
