-- One row per attempted translation, with the first check that it fails, if any.
with requests as (
    select * from {{ ref('translation_requests') }}
),

judged as (
    select * from {{ ref('judged_translations') }}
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
        judged.translation as query,
        judged.normalized_translation as normalized_query,
        {{ loosen('judged.normalized_translation') }} as loose_query,
        judged.defect as own_defect,
        judged.detail as own_detail
    from requests
    inner join judged using (query, language)
),

matched as (
    select
        translations.*,
        benchmark_queries.benchmark,
        held_out_queries.split,
        coalesce(
            sampled_pairs.source_dataset || ' ' || sampled_pairs.original_id,
            if(
                row_number() over alike > 1,
                first_value(translations.source_dataset || ' ' || translations.original_id) over alike,
                null
            )
        ) as duplicate_of
    from translations
    left join benchmark_queries using (loose_query)
    left join {{ ref('held_out_queries') }} as held_out_queries using (loose_query)
    left join sampled_pairs using (normalized_query, copy_group)
    window alike as (
        partition by translations.normalized_query, translations.copy_group, translations.own_defect
        order by translations.place, translations.language_place
    )
)

select
    * exclude (own_defect, own_detail, benchmark, split, duplicate_of, language_place),
    case
        when own_defect is not null then own_defect
        when benchmark is not null then 'benchmark_query'
        when split is not null then 'held_out_query'
        when duplicate_of is not null then 'duplicate'
    end as defect,
    if(own_defect is null, coalesce(benchmark, split, duplicate_of), own_detail) as detail
from matched
