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

ranked as (
    select
        questions.*,
        documents.page_ids,
        documents.page_indexes,
        list_min(list_transform(documents.page_numbers, lambda page: list_position(rankings.page_numbers, page)))
            as positive_rank,
        list_position(documents.page_numbers, rankings.page_numbers[positive_rank]) as place
    from questions
    left join rankings using (query_id)
    left join documents using (corpus, document_id)
)

select
    query_id as pair_id,
    corpus,
    source_dataset,
    source_row,
    original_id,
    query,
    document_id,
    positive_rank,
    page_indexes[place] as page_index,
    page_ids[place] as page_id,
    page_ids as related_page_ids,
    if(page_ids is not null and place is null, 'too_unspecific', null) as defect
from ranked
