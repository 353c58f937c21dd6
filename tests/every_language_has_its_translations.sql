{{ config(severity='warn') }}

select * from {{ ref('translation_shortfalls') }}
