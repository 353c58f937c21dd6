-- One row per own page that shows writing for which it has no text.
{{ config(materialized='replace_view') }}

{{ pages_to_ocr(ref('own_pages'), ref('gathered_own_pages')) }}
