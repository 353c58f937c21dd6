-- One row per Docmatix question that the report lists, worst first, with its pages.
with flagged as (
    select
        original_id,
        positive_rank,
        list_filter(
            [if(positive_rank > 10, 'ranks low', null), if(len(negatives) = 0, 'no negatives', null)],
            lambda flag: flag is not null
        ) as flags,
        len(flags) as concerns,
        {{ stable_hash('report', 'original_id') }} as lot
    from {{ ref('mined_questions') }}
),

-- Fewer than the other recipe lists, since these pages must be fetched from all over the source's shards.
listed as (
    {{ rows_to_review('flagged', 150) }}
),

chosen as (
    select
        questions.* replace (questions.negatives[:4] as negatives),
        listed.place,
        listed.flags
    from {{ ref('mined_questions') }} as questions
    inner join listed using (original_id)
),

negatives as (
    select
        chosen.original_id,
        list({ 'page_id': pages.page_id } order by list_position(chosen.negatives, page_key)) as pages
    from chosen
    cross join unnest(chosen.negatives) as wanted (page_key)
    inner join {{ ref('searched_pages') }} as pages using (page_key)
    group by chosen.original_id
)

select
    chosen.place,
    chosen.source_row as row_idx,
    'question ' || chosen.original_id as label,
    chosen.query,
    'docmatix_ir' as source_dataset,
    'en' as lang,
    chosen.flags,
    chosen.page_id,
    chosen.positive_rank,
    coalesce(negatives.pages, []) as negatives
from chosen
left join negatives using (original_id)
