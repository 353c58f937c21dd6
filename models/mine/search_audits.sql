-- One row per search of the retriever, with the audit of its shortlist. That is null if it was exact.
with searches as (
    select
        search,
        any_value(audit) as audit
    from {{ ref('rankings') }}
    group by search
    union all
    select
        'checks' as search,
        any_value(audit) as audit
    from {{ ref('check_rankings') }}
    having count(*) > 0
)

select
    search,
    if(audit is null, 'exact', 'shortlist') as method,
    audit['shortlist'] as shortlist,
    audit['audited_queries'] as audited_queries,
    audit['agreement'] as agreement
from searches
order by search
