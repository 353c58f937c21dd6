{# For the data tests: one row per exported negative, with its query's row and its page (null if out of range). #}
{% macro negative_pages() -%}
    select
        queries.row_idx,
        queries.query,
        queries.english_query_id,
        queries.page_id as positive_page_id,
        negatives.neg_row_idx,
        shown.page_id
    from (
        select
            query_row_idx,
            unnest(neg_row_idxs) as neg_row_idx
        from {{ ref('hard_negatives') }}
    ) as negatives
    inner join {{ ref('train_pairs') }} as queries on negatives.query_row_idx = queries.row_idx
    left join {{ ref('train_pairs') }} as shown on negatives.neg_row_idx = shown.row_idx
{%- endmacro %}
