-- One row per selected page that shows writing for which it has no text.
{{ config(materialized='replace_view') }}

{{ pages_to_ocr(ref('selected_pages'), ref('gathered_pages')) }}
