-- One row per attempted translation, with the first check that it fails, if any.
with requests as (
    select * from {{ ref('translation_requests') }}
),

raw_translations as (
    select * from {{ ref('raw_translations') }}
),

benchmark_queries as (
    select * from {{ ref('benchmark_queries') }}
),

sampled_pairs as (
    select * from {{ ref('sampled_pairs') }}
),

translations as (
    select
        requests.* exclude (query, language),
        raw_translations.is_cut_off,
        {{ trim_space('raw_translations.translation') }} as query,
        {{ normalize('raw_translations.translation') }} as normalized_query
    from requests
    inner join raw_translations using (query, language)
),

matched as (
    select
        translations.*,
        benchmark_queries.benchmark,
        coalesce(
            sampled_pairs.source_dataset || ' ' || sampled_pairs.original_id,
            if(
                row_number() over alike > 1,
                first_value(translations.source_dataset || ' ' || translations.original_id) over alike,
                null
            )
        ) as duplicate_of
    from translations
    left join benchmark_queries using (normalized_query)
    left join sampled_pairs using (normalized_query, page_id)
    window alike as (
        partition by translations.normalized_query, translations.page_id, translations.is_cut_off
        order by translations.place, translations.language_place
    )
)

select
    * exclude (is_cut_off, benchmark, duplicate_of, language_place),
    case
        when normalized_query = '' then 'empty_translation'
        when is_cut_off then 'cut_off_translation'
        when benchmark is not null then 'benchmark_query'
        when duplicate_of is not null then 'duplicate'
    end as defect,
    case defect when 'benchmark_query' then benchmark when 'duplicate' then duplicate_of end as detail
from matched
