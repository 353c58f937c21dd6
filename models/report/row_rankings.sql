-- One row per exported row, with how its pages score in the layout that the loaders prefer.
{{ config(materialized='replace_view') }}

select * exclude (neg_row_idxs) from {{ ref('hard_negatives') }}
where {{ main_layout() }} = 'published'
union all by name
select * exclude (neg_page_ids) from {{ ref('corpus_negatives') }}
