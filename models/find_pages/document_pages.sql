-- One row per page of each document in a corpus that is searched.
with docmatix as (
    select
        'docmatix' as corpus,
        example_idx as document_id,
        generate_subscripts(page_ids, 1) - 1 as page_index,
        unnest(page_ids) as page_id
    from {{ ref('stg_docmatix') }}
    where {{ setting('rebuild_docmatix') }}
),

own_questions as (
    select * from {{ ref('stg_own_data') }}
    where page_number is null
),

own as (
    select
        'own' as corpus,
        file_id,
        dense_rank() over (order by file_id) as document_id,
        page_number - 1 as page_index,
        page_id
    from {{ ref('own_pages') }}
    where is_for_pairs and exists (select 1 from own_questions)
),

sound_pages as (
    select * from {{ ref('pages') }}
    where defect is null
),

all_pages as (
    select * from docmatix
    union all by name
    select * from own
)

select
    all_pages.*,
    -- A page that occurs in several documents is ranked once, under its first place.
    min({{ page_number('document_id', 'page_index') }}) over (partition by all_pages.corpus, page_id) as page_number
from all_pages
semi join sound_pages using (page_id)
