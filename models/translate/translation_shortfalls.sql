-- One row per language that has fewer translations than were asked for.
{{ config(post_hook='{{ print_messages() }}') }}

with languages as (
    select
        unnest(languages) as lang,
        translated_queries as wanted
    from {{ ref('settings') }}
),

kept as (
    select
        lang,
        count(*) as translations
    from {{ ref('kept_translations') }}
    group by lang
),

defects as (
    select
        lang,
        defect,
        count(*) as translations
    from {{ ref('checked_translations') }}
    where defect is not null
    group by lang, defect
),

reasons as (
    select
        lang,
        string_agg(translations || ' ' || defect, ', ' order by translations desc, defect asc) as listing
    from defects
    group by lang
)

select
    languages.lang,
    format(
        '{} has {} of {} translations. {}',
        languages.lang,
        coalesce(kept.translations, 0),
        languages.wanted,
        coalesce(
            'Dropped: ' || reasons.listing || '. Raise translation_spares, or name a better translator.',
            'The English sample has no more queries.'
        )
    ) as message
from languages
left join kept using (lang)
left join reasons using (lang)
where coalesce(kept.translations, 0) < languages.wanted
