{% for mart, is_written in {'hard_negatives': writes('published'), 'corpus_negatives': writes('corpus')}.items() %}
    select coalesce(train_pairs.row_idx, mined.query_row_idx) as row_idx
    from {{ ref('train_pairs') }} as train_pairs
    full join {{ ref(mart) }} as mined on train_pairs.row_idx = mined.query_row_idx
    where {{ is_written }}
    group by all
    having count(train_pairs.row_idx) <> 1 or count(mined.query_row_idx) <> 1
    {% if not loop.last %}union all{% endif %}
{% endfor %}
