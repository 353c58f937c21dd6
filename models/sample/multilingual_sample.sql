-- One row per pair drawn for the multilingual sample.
-- depends_on: {{ ref('size_faults') }}
with pairs as (
    select * from {{ ref('clean_pairs') }}
    where sample_name = 'multilingual'
),

quotas as (
    select * from {{ ref('language_quotas') }}
)

select pairs.*
from pairs
inner join quotas using (lang)
qualify
    row_number() over (partition by pairs.lang order by {{ stable_hash('sample', 'pairs.query_id') }}) <= quotas.quota
