-- One row per line that a build ends with. They are printed once all else has run.
{{ ending() }}
union all
select
    4 + row_number() over (order by scores.split asc, scores.written_by desc, scores.place asc) as place,
    scores.message
from {{ ref('report_evaluation') }} as scores
