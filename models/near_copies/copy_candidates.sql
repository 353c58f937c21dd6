-- One row per two pages whose pixels are worth comparing: for each page, its 16 nearest within 48 of 512 bits.
with pages as (
    select * from {{ ref('compared_pages') }}
),

near as (
    select
        matches.page,
        matches.other_page,
        {% for band in range(1, 17) %}
            bit_count(xor(one.fingerprint[{{ band }}], other.fingerprint[{{ band }}]))::int
            {% if not loop.last %}+{% endif %}
        {% endfor %} as distance
    from {{ ref('fingerprint_matches') }} as matches
    inner join pages as one on matches.page = one.page
    inner join pages as other on matches.other_page = other.page
    where distance <= 48
),

both_ways as (
    select
        unnest([page, other_page]) as from_page,
        unnest([other_page, page]) as to_page,
        distance
    from near
),

nearest as (
    select
        from_page,
        unnest(min_by(to_page, (distance, to_page), 16)) as to_page
    from both_ways
    group by from_page
)

select distinct
    one.page_id,
    other.page_id as other_page_id
from nearest
inner join pages as one on least(nearest.from_page, nearest.to_page) = one.page
inner join pages as other on greatest(nearest.from_page, nearest.to_page) = other.page
