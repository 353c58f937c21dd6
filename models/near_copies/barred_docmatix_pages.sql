-- One row per Docmatix question and its retrieved pages that are near-copies, of its own or of a better-ranked one.
with pages as (
    select * from {{ ref('document_pages') }}
    where corpus = 'docmatix'
),

copies as (
    select
        pages.document_id,
        pages.page_number,
        copy_groups.copy_group
    from pages
    inner join {{ ref('copy_groups') }} as copy_groups using (page_id)
),

retrieved as (
    {{ retrieved_copies(ref('document_rankings'), 'copies') }}
),

questions as (
    select * from {{ ref('found_pages') }}
    where corpus = 'docmatix'
)

select
    questions.pair_id,
    list(retrieved.page_number) as page_numbers
from retrieved
inner join questions on retrieved.query_id = questions.pair_id
where
    retrieved.is_repeat
    or exists (
        select 1 from copies
        where copies.document_id = questions.document_id and copies.copy_group = retrieved.copy_group
    )
group by questions.pair_id
