-- One row per thing that deserves a look, after a verdict on them all. `flag` is the report's filter for its rows.
with totals as (
    select
        count(*) as all_rows,
        count(*) filter (mined.positive_rank > 10 or mined.positive_rank is null) as ranked_low,
        count(*) filter (len(mined.neg_scores) = 0 and {{ setting('negatives') }} > 0) as without_negatives,
        count(*) filter (len(pairs.failed_checks) > 0) as failing,
        (select count(*) from {{ ref('unsearchable_pages') }}) as unsearchable
    from {{ ref('train_pairs') }} as pairs
    inner join {{ ref('row_rankings') }} as mined on pairs.row_idx = mined.query_row_idx
),

of_rows as (
    select
        ranked_low > 0.2 * all_rows as is_serious,
        'ranks low' as flag,
        format(
            'In {:,} of {:,} rows the positive ranks outside the top ten. '
            || 'Its query may be vague, its page wrong, or the retriever too weak for these pages.',
            ranked_low, all_rows
        ) as message
    from totals
    where ranked_low > 0
    union all by name
    select
        without_negatives > 0.1 * all_rows as is_serious,
        'no negatives' as flag,
        format('{:,} of {:,} rows have no negatives, and trainers leave those out.', without_negatives, all_rows)
            as message
    from totals
    where without_negatives > 0
    union all by name
    select
        false as is_serious,
        'failed a check' as flag,
        format('{:,} of {:,} rows have a query that fails a check. query_checks: all drops those.', failing, all_rows)
            as message
    from totals
    where failing > 0
    union all by name
    select
        false as is_serious,
        format(
            '{:,} pages have no text, and the retriever reads only text. '
            || 'They are nobody''s negative, and their rows get none. Name a retriever that reads images.',
            unsearchable
        ) as message
    from totals
    where unsearchable > 0
    union all by name
    select
        true as is_serious,
        format('{} rows are too few to improve a retriever.', all_rows) as message
    from totals
    where all_rows < 100
),

unmatched as (
    select list(file_row order by file_row) as file_rows
    from {{ ref('matched_corrections') }}
    where pair_id is null
),

found as (
    select * from of_rows
    union all by name
    select
        false as is_serious,
        if(
            splits is null,
            'No leak check has run, as no benchmark is named and no document is held out. See benchmarks and splits.',
            'No benchmark is named, so only the held-out documents were checked for leaks.'
        ) as message
    from {{ ref('settings') }}
    where len(benchmarks) = 0
    union all by name
    select
        false as is_serious,
        format(
            '{:,} entries of corrections match no row or page of this build, and were not applied. See its rows {}{}.',
            len(file_rows), array_to_string(file_rows[:10], ', '), if(len(file_rows) > 10, ' and more', '')
        ) as message
    from unmatched
    where len(file_rows) > 0
    union all by name
    select
        false as is_serious,
        message
    from {{ ref('benchmark_overlaps') }}
    where shared_rows > 0
    union all by name
    select
        false as is_serious,
        message
    from {{ ref('writing_counts') }}
    where starts_with(message, 'Warning') or abstentions + malformed > requests / 2
    {% for name in [
        'bad_page_counts', 'bad_document_counts', 'repeated_id_counts', 'unread_page_counts',
        'mix_shortfalls', 'translation_shortfalls',
    ] %}
        union all by name
        select
            false as is_serious,
            message
        from {{ ref(name) }}
    {% endfor %}
)

{{ with_verdict('found') }}
