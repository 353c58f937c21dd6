with negatives as (
    {{ negative_pages() }}
)

select * from negatives
where page_id = positive_page_id
