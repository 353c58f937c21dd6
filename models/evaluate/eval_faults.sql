-- One row per held-out split that has no query. Any row stops the build.
{{ config(post_hook='{{ stop_on_messages() }}') }}

with splits as (
    select unnest(map_keys(splits)) as split from {{ ref('settings') }}
)

select
    format(
        'No query is left on the documents of the split {}, which the table document_splits lists. '
        || 'Raise its share in splits, or add documents or queries.',
        split
    ) as message
from splits
anti join {{ ref('eval_queries') }} using (split)
