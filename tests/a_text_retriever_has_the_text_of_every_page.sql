{{ config(severity='warn') }}

select * from {{ ref('unsearchable_pages') }}
