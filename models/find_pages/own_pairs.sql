-- One row per own pair, on the page that it names or that was found for it.
{{ config(materialized='view') }}

with pairs as (
    select * from {{ ref('stg_own_data') }}
),

named as (
    select * from {{ ref('own_pages') }}
),

found as (
    select * from {{ ref('found_pages') }}
    where corpus = 'own'
)

select
    pairs.* exclude (pairs.file_id, pairs.page_number, pairs.defect, pairs.reason),
    coalesce(named.page_id, found.page_id) as page_id,
    found.related_page_ids,
    coalesce(pairs.defect, named.defect, found.defect) as defect,
    coalesce(pairs.reason, named.reason) as reason
from pairs
left join named using (file_id, page_number)
left join found using (source_dataset, source_row)
