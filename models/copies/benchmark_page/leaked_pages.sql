-- One row per page that is a benchmark's, or was itself found to be a copy of one, with that page.
with benchmark_pages as (
    select * from {{ ref('benchmark_pages') }}
),

-- python_steps/steps/copies/benchmark_page.py tells what each of these measures.
differences as (
    select
        *,
        count(*) filter (mismatch <= 0.02) over (partition by benchmark_page_id) > 32 as is_common_form
    from {{ ref('benchmark_differences') }}
),

copies as (
    select * from differences
    where
        mismatch <= 0.5
        -- A renderer can differ a little in many places, as in thin lines, or much in a few, as in a heading's font.
        and (peak <= least(22 + 10 * usual, 70) or mismatch <= 0.08)
        -- A page with a wrong digit can fit a little better by chance. Of a common form, many pages come that close.
        -- In another typeface, which has a high peak, chance goes further.
        and twin_lead <= greatest(if(is_common_form, 1.75, 2), peak / 10)
        and crowd_lead <= greatest(2, usual / 2)
    qualify row_number() over (partition by page_id order by mismatch, usual, benchmark_page_id) = 1
)

select
    page_id,
    page_id as benchmark_page_id,
    origin
from benchmark_pages

union all

select
    copies.page_id,
    copies.benchmark_page_id,
    benchmark_pages.origin
from copies
inner join benchmark_pages on copies.benchmark_page_id = benchmark_pages.page_id
