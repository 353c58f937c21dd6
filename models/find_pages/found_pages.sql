-- One row per question of a document, with the best-ranked page of that document, if any was retrieved.
with questions as (
    select
        *,
        source_dataset || ':' || source_row as query_id
    from {{ ref('document_questions') }}
),

documents as (
    select * from {{ ref('documents') }}
),

rankings as (
    select * from {{ ref('document_rankings') }}
),

-- An inner join, so that the rankings stream past the other tables and are not held in memory.
found as (
    select
        query_id,
        list_min(list_transform(documents.page_numbers, lambda page: list_position(rankings.page_numbers, page)))
            as positive_rank,
        list_position(documents.page_numbers, rankings.page_numbers[positive_rank]) as place
    from rankings
    inner join questions using (query_id)
    inner join documents using (corpus, document_id)
)

select
    query_id as pair_id,
    corpus,
    questions.source_dataset,
    questions.source_row,
    questions.original_id,
    questions.query,
    document_id,
    found.positive_rank,
    documents.page_indexes[found.place] as page_index,
    documents.page_ids[found.place] as page_id,
    documents.page_ids as related_page_ids,
    if(documents.page_ids is not null and found.place is null, 'too_unspecific', null) as defect
from questions
left join found using (query_id)
left join documents using (corpus, document_id)
