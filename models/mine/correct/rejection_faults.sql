-- One row if no pair is left once the corrections are applied. It stops the build.
{{ config(post_hook='{{ stop_on_messages() }}') }}

select 'corrections drops every row that is left. Remove some of its entries.' as message
from {{ ref('selected_pairs') }}
anti join {{ ref('rejected_pairs') }} using (pair_id)
having count(*) = 0
