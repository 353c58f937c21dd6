-- One row per two pages that share a band of their fingerprints, which takes no comparison of all with all.
{% set bands = 16 %}

with pages as (
    select * from {{ ref('compared_pages') }}
),

matches as (
    {% for band in range(1, bands + 1) %}
        (
            with crowded as (
                select fingerprint[{{ band }}] as bits from pages
                group by bits
                having count(*) > 1
            ),

            -- The pages of one template can fill a bucket. Cut by the next band, it gives few pairs per page.
            cells as (
                select
                    page,
                    fingerprint[{{ band }}] as bits,
                    (row_number() over (partition by bits order by fingerprint[{{ band % bands + 1 }}], page) - 1)
                        as place,
                    if(count(*) over (partition by bits) <= 32, 0, (place + {{ 2 * band }}) // 32) as cell
                from pages
                where fingerprint[{{ band }}] in (select crowded.bits from crowded)
            )

            select
                one.page,
                other.page as other_page
            from cells as one
            inner join cells as other using (bits, cell)
            where one.page < other.page
        )
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
)

select distinct
    page,
    other_page
from matches
