-- One row per page that the settings ask queries for, with the reason if it is not worth the writer's time.
with without_pairs as (
    select file_id as document_id from {{ ref('file_references') }}
    where content = 'own_documents'
),

documents as (
    select * from {{ ref('documents') }}
    where role = 'training' and is_own
),

pages as (
    select
        places.*,
        documents.page_count,
        own_pages.copy_group,
        own_pages.text_layer,
        texts.text,
        len({{ words_in('texts.text') }}) as words,
        {{ count_matches('texts.text', '(?m)^.*\\S') }} as line_count
    from {{ ref('own_document_pages') }} as places
    inner join documents using (source_dataset, document_id)
    inner join {{ ref('own_pages') }} as own_pages using (page_id)
    inner join {{ ref('own_page_texts') }} as texts using (page_id)
    where
        {{ setting('query_writer') }} is not null
        and (
            {{ setting('written_queries') }} is not null
            or document_id in (select without_pairs.document_id from without_pairs)
        )
),

{%- set heading = 'contents|inhalt|table des matières|sommaire|[íi]ndice|sumário|contenido|inhoud|目[次录]' %}
{%- set left_blank = '(?i)intentionally|absichtlich|intentionnellement|intencional|intenzional' %}
{%- set citation = '(?i)arxiv|doi[.:]|in proceedings|\\b(pp\\.|pages|vol\\.) ?\\d|journal|isbn|\\d\\(\\d+\\): ?\\d' %}

measured as (
    select
        *,
        {{ count_matches('text', '(?m)(\\. ?){5} *\\w{1,4} *$') }} as dotted_lines,
        {{ count_matches('text', '(?m)\\pL\\)?[ \\t.]+\\d{1,3} *$') }} as numbered_lines,
        {{ count_matches('text', citation) }} as citations,
        first_value(left(regexp_replace(text, '[_.-]{3,}', ' ', 'g'), 750))
            over (partition by document_id order by words < 3, page) as opening
    from pages
)

select
    page_id,
    source_dataset,
    document_id,
    document,
    page,
    text,
    opening,
    case
        when row_number() over (partition by copy_group order by source_dataset, document, page) > 1 then 'copy'
        when page = 1 and page_count > 2 and words < 60 and text_layer is not null then 'cover'
        when dotted_lines >= greatest(5, 0.3 * line_count) then 'contents'
        when
            numbered_lines >= greatest(5, 0.4 * line_count) and regexp_matches(left(text, 200), '(?i){{ heading }}')
            then 'contents'
        when citations >= greatest(6, words / 80) then 'references'
        -- Few words alone are no reason: the page may show a chart.
        when words < 15 and regexp_matches(text, '{{ left_blank }}') then 'blank'
    end as skipped_as
from measured
