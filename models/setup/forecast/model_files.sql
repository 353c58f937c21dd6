-- One row per role in use, with its model and the bytes of it that are yet to be downloaded.
{{ config(materialized='replace_view') }}

select unnest(models, recursive := true) from {{ ref('machine') }} -- noqa: AL03
