-- One row per thing that deserves a look, after a verdict on them all. `flag` is the report's filter for its rows.
with counts as (
    select
        sum(total)::bigint as questions,
        sum(total) filter (value = '0')::bigint as without_negatives
    from {{ ref('output_counts') }}
    where measure = 'docmatix_questions_by_negatives'
),

found as (
    select
        without_negatives > 0.1 * questions as is_serious,
        'no negatives' as flag,
        format('{:,} of {:,} questions have no negatives.', without_negatives, questions) as message
    from counts
    where without_negatives > 0
    union all by name
    select
        false as is_serious,
        'No leak check has run, as this recipe has none.' as message
    union all by name
    select
        false as is_serious,
        message
    from {{ ref('bad_page_counts') }}
)

{{ with_verdict('found') }}
