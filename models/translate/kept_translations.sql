-- One row per exported translation: in each language the first that pass, the clusters again taking turns.
with passed as (
    select
        * exclude (defect, detail),
        row_number() over (partition by lang, cluster_id order by place) as turn
    from {{ ref('checked_translations') }}
    where defect is null
)

select * exclude (turn, place)
from passed
qualify row_number() over (partition by lang order by turn, place) <= {{ setting('translated_queries') }}
