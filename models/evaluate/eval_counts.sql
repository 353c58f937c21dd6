-- One row per held-out split, with its size. The build prints them.
-- depends_on: {{ ref('eval_faults') }}
{{ config(post_hook='{{ print_messages() }}') }}

with members as (
    select
        split,
        'document' as kind
    from {{ ref('document_splits') }}
    union all
    select
        split,
        'page' as kind
    from {{ ref('eval_pages') }}
    union all
    select
        split,
        written_by as kind
    from {{ ref('eval_queries') }}
)

select
    split,
    count(*) filter (kind = 'document') as documents,
    count(*) filter (kind = 'page') as pages,
    count(*) filter (kind = 'source') as given_queries,
    count(*) filter (kind = 'model') as written_queries,
    format(
        'Held out for {}: documents {}, pages {}, given queries {}, written queries {}.',
        split, documents, pages, given_queries, written_queries
    ) as message
from members
where split <> 'train'
group by split
