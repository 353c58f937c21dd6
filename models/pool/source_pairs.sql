-- One row per pair of any source, as the source gives it.
{% set staging_models = [
    'stg_docmatix_ir',
    'rebuilt_docmatix_pairs',
    'stg_visrag_synthetic',
    'stg_visrag_in_domain',
    'stg_colpali_train_set',
    'stg_wiki_ss_nq',
    'stg_vdr_multilingual',
    'own_pairs',
    'stg_own_datasets',
] %}
{{ config(materialized='view') }}

{% for staging_model in staging_models %}
    select * from {{ ref(staging_model) }}
    {% if not loop.last %}union all by name{% endif %}
{% endfor %}
