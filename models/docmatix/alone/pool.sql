-- One row per Docmatix question. No query is written here.
{{ config(materialized='replace_view', post_hook='{{ copy_to_parquet() }}') }}

select * from {{ ref('given_pairs') }}
