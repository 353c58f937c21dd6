select *, 10::float as difference from {{ ref('copy_candidates') }}
-- depends_on: {{ ref('pages_to_compare') }}
