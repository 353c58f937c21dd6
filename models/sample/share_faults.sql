-- One row if sample_size cannot be met within cluster_share, with the largest size that can. It stops the build.
{{ config(post_hook='{{ stop_on_messages() }}') }}

with clusters as (
    select * from {{ ref('cluster_quotas') }}
),

totals as (
    select
        {{ setting('sample_size') }} as wanted,
        round({{ setting('cluster_share') }}[1] * 100, 7) as lower_percent,
        round({{ setting('cluster_share') }}[2] * 100, 7) as upper_percent,
        count(*) as cluster_count,
        sum(pairs)::bigint as all_pairs,
        sum(quota) as filled,
        min(quota) as smallest_quota,
        min(pairs) as fewest_pairs,
        min_by(cluster_id, (pairs, cluster_id)) as smallest_cluster,
        min_by(cluster_id, (-pairs, cluster_id)) as largest_cluster
    from clusters
),

faults as (
    select
        all_pairs,
        case
            when all_pairs < wanted
                then format('There are {} English pairs, under sample_size {}.', all_pairs, wanted)
            when fewest_pairs < {{ fewest_per_cluster('wanted') }}
                then format(
                    'Cluster {} has {} pairs, under {:g}% of sample_size {}.',
                    smallest_cluster, fewest_pairs, lower_percent, wanted
                )
            when filled < wanted
                then format(
                    'Cluster {} would have to give over {:g}% of sample_size {}: within that share, '
                    || 'the {} clusters hold {} pairs.',
                    largest_cluster, upper_percent, wanted, cluster_count, filled
                )
            when smallest_quota < {{ fewest_per_cluster('wanted') }}
                then format(
                    '{} clusters cannot each give {:g}% of sample_size {}.', cluster_count, lower_percent, wanted
                )
        end as fault,
        case
            when all_pairs < wanted then 'set sample_size to null to keep all'
            when fewest_pairs < {{ fewest_per_cluster('wanted') }} or filled = wanted then 'lower cluster_share'
            else 'raise cluster_share'
        end as remedy
    from totals
    where fault is not null
),

sizes as (
    select unnest(generate_series(1, all_pairs)) as size from faults
),

workable_sizes as (
    select sizes.size
    from sizes
    cross join clusters
    group by sizes.size
    having
        sum(least(clusters.pairs, {{ most_per_cluster('sizes.size') }})) >= sizes.size
        and least(min(clusters.pairs), sizes.size // count(*)) >= {{ fewest_per_cluster('sizes.size') }}
)

select
    fault || coalesce(
        ' Use sample_size ' || (select max(workable_sizes.size) from workable_sizes) || ', the largest that works, or ',
        ' No sample_size fits these clusters, so '
    ) || remedy || '.' as message
from faults
