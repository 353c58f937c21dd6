with negatives as (
    {{ negative_pages() }}
)

select * from negatives
where page_id is null
