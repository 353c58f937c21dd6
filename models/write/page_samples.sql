-- One row per page to write for, with the start of its text and the language that its entry names.
{{ config(materialized='replace_view') }}

with entries as (
    select
        name as source_dataset,
        {{ spelling_of('min_by(language, (has_pairs, entry))') }} as spelling
    from {{ ref('own_sources') }}
    where role = 'training'
    group by name
),

spellings as (
    {{ language_spellings() }}
)

select
    pages.page_id,
    pages.document_id,
    left(regexp_replace(pages.text, '[^\pL\pM]+', ' ', 'g'), 1000) as text,
    coalesce(spellings.lang, entries.spelling) as lang
from {{ ref('candidate_pages') }} as pages
inner join entries using (source_dataset)
left join spellings using (spelling)
where pages.skipped_as is null
