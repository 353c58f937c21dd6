with pairs as (
    select source_dataset || ':' || source_row as pair_id from {{ ref('source_pairs') }}
    {% if target.name != 'docmatix_ir' %}
        union all
        select query_id as pair_id from {{ ref('translation_requests') }}
    {% endif %}
)

select pair_id
from pairs
full join {{ ref('pair_outcomes') }} as outcomes using (pair_id)
group by pair_id
having count(pairs.pair_id) <> 1 or count(outcomes.pair_id) <> 1
