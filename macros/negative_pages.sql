{# For the data tests: one row per exported negative, with its page up to near-copies (null if out of range). #}
{% macro negative_pages() -%}
    select
        queries.row_idx,
        queries.query,
        queries.english_query_id,
        coalesce(query_groups.copy_group, queries.page_id) as positive_copy_group,
        negatives.neg_row_idx,
        coalesce(shown_groups.copy_group, shown.page_id) as copy_group
    from (
        select
            query_row_idx,
            unnest(neg_row_idxs) as neg_row_idx
        from {{ ref('hard_negatives') }}
    ) as negatives
    inner join {{ ref('train_pairs') }} as queries on negatives.query_row_idx = queries.row_idx
    left join {{ ref('train_pairs') }} as shown on negatives.neg_row_idx = shown.row_idx
    left join {{ ref('copy_groups') }} as query_groups on queries.page_id = query_groups.page_id
    left join {{ ref('copy_groups') }} as shown_groups on shown.page_id = shown_groups.page_id
{%- endmacro %}
