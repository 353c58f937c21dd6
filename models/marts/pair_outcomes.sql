{% if target.name == 'docmatix_ir' %}
    select
        pair_id,
        source_dataset,
        original_id,
        query,
        lang,
        page_id,
        coalesce(defect, 'kept') as outcome,
        detail,
        null::bigint as row_idx
    from {{ ref('pool') }}
{% else %}
    select * from {{ ref('vdr_outcomes') }}
{% endif %}
