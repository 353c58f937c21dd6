-- One row per suspect page and benchmark page to compare it with.
{{ config(materialized='replace_view') }}

with nearest as (
    select
        nearest.*,
        pages.benchmark_crowd
    from {{ ref('nearest_benchmark_pages') }} as nearest
    inner join {{ ref('pages_to_check') }} as pages on nearest.other_page_id = pages.page_id
),

-- A page's nearest, and two more if they are close behind. A benchmark page's own nearest are also each other's rivals.
by_fields as (
    select
        page_id,
        other_page_id as benchmark_page_id
    from nearest
    window by_distance as (partition by page_id, benchmark_crowd order by distance, other_page_id)
    qualify
        (row_number() over by_distance <= 3 and distance <= 1.25 * first_value(distance) over by_distance)
        or row_number() over (partition by other_page_id order by distance, page_id) <= 16
),

-- A crowd can also be of pages that share no form, and so have no fields to go by. Of one form, a few will do.
by_fingerprint as (
    select
        page_id,
        benchmark_page_id
    from {{ ref('suspect_pages') }}
    qualify row_number() over (partition by benchmark_page_id order by least_distance, page_id) <= 32
)

select * from by_fields
union
select * from by_fingerprint
