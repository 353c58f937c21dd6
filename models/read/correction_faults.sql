-- One row for the first entry of `corrections` that does not say what to do. It stops the build.
{{ config(post_hook='{{ stop_on_messages() }}') }}

with judged as (
    select
        file_row,
        case
            when query_id is null then 'query_id is empty'
            when coalesce(action, '') not in ('drop', 'not_negative')
                then format('action must be drop or not_negative, not ''{}''', coalesce(action, ''))
            when action = 'not_negative' and docid is null then 'not_negative needs the docid of the page that answers'
            when action = 'drop' and docid is not null
                then 'drop removes the whole row, so it takes no docid. To remove one page, use not_negative'
        end as fault
    from {{ ref('corrections') }}
)

select format('{}, row {}: {}.', {{ setting('corrections') }}, file_row, fault) as message
from judged
where fault is not null
order by file_row
limit 1
