{# One row per query of `rankings` and retrieved page that is among `copies`. A repeat has a copy that ranks higher. #}
{% macro retrieved_copies(rankings, copies) -%}
    select
        candidates.query_id,
        candidates.page_number,
        known.copy_group,
        row_number() over (partition by candidates.query_id, known.copy_group order by candidates.place) > 1
            as is_repeat
    from (
        select
            query_id,
            unnest(page_numbers) as page_number,
            generate_subscripts(page_numbers, 1) as place
        from {{ rankings }}
    ) as candidates
    inner join (select distinct page_number, copy_group from {{ copies }}) as known using (page_number)
{%- endmacro %}
