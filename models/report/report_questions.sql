-- One row per Docmatix question to show with its pages, laid out like report_examples.
with chosen as (
    select
        query_id,
        query,
        positive_docid,
        positive_rank,
        negative_docids[:4] as negative_docids
    from {{ ref('docmatix_questions') }}
    order by {{ stable_hash('report', 'query_id') }}
    limit 100
),

pages as (
    select
        {{ docid(page_number('document_id', 'page_index')) }} as docid,
        page_id
    from {{ ref('document_pages') }}
    where corpus = 'docmatix'
),

shown as (
    select
        chosen.query_id,
        list(pages.page_id order by list_position(chosen.negative_docids, pages.docid) nulls first) as page_ids
    from chosen
    cross join unnest([chosen.positive_docid] || chosen.negative_docids) as wanted (docid)
    inner join pages on wanted.docid = pages.docid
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
