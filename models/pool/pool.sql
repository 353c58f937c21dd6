-- One row per source pair, with its query cleaned and its identity. Nothing is dropped yet.
with source_pairs as (
    select * from {{ ref('source_pairs') }}
),

sources as (
    select * from {{ ref('sources_in_use') }}
),

cleaned as (
    select
        source_pairs.* exclude (query, lang),
        sources.priority,
        sources.sample_name,
        sources.is_partly_fetched,
        coalesce(source_pairs.lang, sources.lang) as lang,
        {{ strip_answer_prompts("coalesce(source_pairs.query, '')") }} as query
    from source_pairs
    inner join sources using (source_dataset)
),

normalized as (
    select
        *,
        {{ normalize('query') }} as normalized_query
    from cleaned
)

select
    source_dataset || ':' || source_row as pair_id,
    source_dataset,
    priority,
    source_row,
    coalesce(original_id, source_row::varchar) as original_id,
    query,
    normalized_query,
    lang,
    page_id,
    related_page_ids,
    nullif({{ trim_space('source_text') }}, '') as source_text,
    origin,
    md5(page_id || normalized_query) as query_id,
    coalesce(sample_name, if(lang = 'en', 'clustered', 'multilingual')) as sample_name,
    case
        when normalized_query = '' then 'empty_query'
        when normalized.defect is not null then normalized.defect
        when page_id is null then if(is_partly_fetched, 'page_not_fetched', 'missing_page')
    end as defect
from normalized
