-- One row per model but the first, split and kind of author: its gain in nDCG@10, and whether that is more than noise.
with by_family as (
    select
        model,
        baseline,
        split,
        written_by,
        family,
        count(*) as queries,
        count(*) filter (difference > 0) as gained,
        count(*) filter (difference < 0) as lost,
        sum(difference) as total,
        sum(difference ** 2) as squares
    from {{ ref('query_differences') }}
    group by all
),

-- Queries on one document rise and fall together. So the error comes from leaving out one document at a time.
left_out as (
    select
        *,
        (sum(total) over comparison - total) / nullif(sum(queries) over comparison - queries, 0) as mean_without
    from by_family
    window comparison as (partition by model, split, written_by)
),

compared as (
    select
        model,
        baseline,
        split,
        written_by,
        count(*) as documents,
        sum(queries)::bigint as query_count,
        sum(gained)::bigint as gained,
        sum(lost)::bigint as lost,
        sum(total) / query_count as difference,
        sqrt(greatest(
            (documents - 1) * var_pop(mean_without),
            -- A few documents can agree by chance, so it is never taken as less than that of independent queries.
            (sum(squares) / query_count - difference ** 2) / nullif(query_count - 1, 0),
            0
        )) as standard_error
    from left_out
    group by model, baseline, split, written_by
),

-- The 97.5% point of Student's t, by a series that is good to three digits from five documents on.
bounded as (
    select
        *,
        if(documents >= 5 and query_count >= 30, documents - 1, null) as freedom,
        standard_error * (1.96 + 2.3723 / freedom + 2.8225 / freedom ** 2 + 2.556 / freedom ** 3 + 1.59 / freedom ** 4)
            as reach
    from compared
)

select
    model,
    baseline,
    split,
    written_by,
    documents,
    query_count as queries,
    gained,
    lost,
    difference,
    difference - reach as low,
    difference + reach as high,
    case
        when reach is null then 'too small to tell'
        -- An interval around a handful of changed queries is narrower than it should be.
        when gained + lost < 10 or abs(difference) <= reach then 'no clear difference'
        else if(difference > 0, 'better', 'worse')
    end as verdict
from bounded
order by split, written_by, model
