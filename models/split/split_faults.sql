-- One row if a split or the training set would have no document, with the nearest shares that work. It stops the build.
{{ config(post_hook='{{ stop_on_messages() }}') }}

with drawn as (
    select
        coalesce(list_sort(list(distinct lot)), []) as lots,
        count(*) as documents,
        count(distinct family) as families,
        list_filter(
            list_append(map_keys({{ setting('splits') }}), 'train'),
            lambda name: not list_contains(coalesce(list(distinct split), []), name)
        ) as empty_splits,
        {{ held_out_lots('test') }} as test_lots,
        {{ held_out_lots('validation') }} as validation_lots
    from {{ ref('document_splits') }}
),

-- Each split must reach the lot that is nearest to its end, and one lot must stay between them.
mended as (
    select
        *,
        1 + sign(test_lots) + sign(validation_lots) as needed,
        least(greatest(test_lots, lots[1] + 1), lots[-1 - sign(validation_lots)]) * sign(test_lots) as test_end,
        list_filter(lots, lambda lot: lot >= test_end)[1] as first_for_training,
        least(greatest(validation_lots, {{ split_lots() }} - lots[-1]), {{ split_lots() }} - 1 - first_for_training)
        * sign(validation_lots) as validation_length
    from drawn
)

select
    format(
        'splits gives {} none of the {} documents{}. ',
        array_to_string(empty_splits, ' and '),
        documents,
        if(families < documents, format(', which count as {} without their copies', families), '')
    ) || if(
        len(lots) < needed,
        format(
            'These splits need at least {}. Add documents, or cut a long one into files of a chapter each.', needed
        ),
        format(
            'Add documents, or use splits: {{ "{{{}}}" }}.',
            concat_ws(
                ', ',
                'validation: ' || nullif(validation_length, 0) / {{ split_lots() }},
                'test: ' || nullif(test_end, 0) / {{ split_lots() }}
            )
        )
    ) as message
from mended
where needed > 1 and len(empty_splits) > 0
