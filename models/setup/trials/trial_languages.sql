-- One row per language that the translator is tried on. That trial is the longest, so it waits for the others.
-- depends_on: {{ ref('encoder_faults') }}
{{ config(materialized='replace_view') }}

select
    lang,
    language
from {{ ref('languages') }}
where list_contains({{ setting('languages') }}, lang)
