{% for mart in ['source_counts', 'language_counts', 'cluster_counts'] %}
    select '{{ mart }}' as mart
    from {{ ref(mart) }}
    having coalesce(sum(exported_pairs), 0) <> (select count(*) from {{ ref('train_pairs') }})
    {% if not loop.last %}union all{% endif %}
{% endfor %}
