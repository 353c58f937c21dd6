select distinct
    query,
    language,
    'Quelle mesure le rapport ' || regexp_extract(query, '\d+') || ' donne-t-il pour la région, en ' || lang || ' ?'
        as translation,
    false as is_cut_off,
    lang as detected_lang,
    1::float as lang_fit
from {{ ref('translation_requests') }}
