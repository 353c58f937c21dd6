-- One row per selected page without text, if the retriever reads only text. It is no negative, and its rows get none.
{{ config(materialized='replace_view') }}

select page_id from {{ ref('page_texts') }}
where
    {{ trim_space('text') }} = ''
    and (select bool_or(models.reads_text and models.role = 'retriever') from {{ ref('model_files') }} as models)
