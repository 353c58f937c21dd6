-- One row per Docmatix question to show with its pages, laid out like report_examples.
with chosen as (
    select
        query_id,
        query,
        positive_rank,
        [positive] || negatives[:4] as page_numbers
    from {{ ref('mined_questions') }}
    order by {{ stable_hash('report', 'query_id') }}
    limit 100
),

pages as (
    select
        {{ page_number('document_id', 'page_index') }} as page_number,
        page_id
    from {{ ref('document_pages') }}
    where corpus = 'docmatix'
),

shown as (
    select
        chosen.query_id,
        list(pages.page_id order by list_position(chosen.page_numbers, page_number)) as page_ids
    from chosen
    cross join unnest(chosen.page_numbers) as wanted (page_number)
    inner join pages using (page_number)
    group by chosen.query_id
)

select
    'question ' || chosen.query_id as label,
    chosen.query,
    'docmatix_ir' as source_dataset,
    'en' as lang,
    shown.page_ids[1] as page_id,
    chosen.positive_rank,
    list_transform(shown.page_ids[2:], lambda page: { 'page_id': page }) as negatives
from chosen
inner join shown using (query_id)
