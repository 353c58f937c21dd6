-- One row per language of the multilingual pairs: its share of multilingual_size, by largest remainders.
with languages as (
    select
        lang,
        count(*) as pairs,
        sum(count(*)) over () as all_pairs,
        coalesce({{ setting('multilingual_size') }}, sum(count(*)) over ()) as wanted
    from {{ ref('clean_pairs') }}
    where sample_name = 'multilingual'
    group by lang
),

shares as (
    select
        lang,
        pairs,
        wanted,
        wanted * pairs // all_pairs as whole,
        wanted * pairs % all_pairs as remainder
    from languages
)

select
    lang,
    pairs,
    (whole + (row_number() over (order by remainder desc, lang asc) <= wanted - sum(whole) over ())::int)::bigint
        as quota
from shares
