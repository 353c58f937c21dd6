with languages as (
    select
        clean_pairs.lang,
        count(train_pairs.row_idx) as exported,
        sum(count(train_pairs.row_idx)) over () * count(*) / sum(count(*)) over () as in_proportion
    from {{ ref('clean_pairs') }} as clean_pairs
    left join {{ ref('train_pairs') }} as train_pairs using (query_id, lang)
    where clean_pairs.sample_name = 'multilingual'
    group by clean_pairs.lang
)

select * from languages
where abs(exported - in_proportion) >= 1
