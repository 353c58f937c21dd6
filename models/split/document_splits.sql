-- One row per own document, with its split. Documents that are tied, directly or through others, form one family.
with recursive documents as ( -- noqa: PRS
    select * from {{ ref('document_contents') }}
),

families (contents, family) using key (contents) as (
    select distinct contents, contents from documents
    union all
    select ties.other_contents, min(families.family)
    from families
    inner join {{ ref('document_ties') }} as ties using (contents)
    inner join recurring.families as known on ties.other_contents = known.contents
    where families.family < known.family
    group by ties.other_contents
),

-- A copy tends to have a longer or later name than its original, so adding one seldom changes the family's first.
led as (
    select
        documents.*,
        first_value(documents.content_hash) over (
            partition by families.family order by length(documents.document), documents.document, documents.content_hash
        ) as family
    from documents
    inner join families using (contents)
)

select
    document_id,
    document,
    family,
    -- Without random_seed, so that a model trained under one seed can be scored under another.
    (md5_number('split:' || family) % {{ split_lots() }})::int as lot,
    -- The splits grow from opposite ends, so a change to one share leaves the other split as it is.
    case
        when lot < {{ held_out_lots('test') }} then 'test'
        when lot >= {{ split_lots() }} - {{ held_out_lots('validation') }} then 'validation'
        else 'train'
    end as split
from led
