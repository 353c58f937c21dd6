-- One row per pair, given or written. Nothing is dropped yet.
{{ config(materialized='replace_view', post_hook='{{ copy_to_parquet() }}') }}

select * from {{ ref('given_pairs') }} -- noqa: AM07
union all by name
select * exclude (place, place_on_page) from {{ ref('written_pairs') }}
