with samples as (
    select
        clean_pairs.sample_name,
        count(train_pairs.row_idx) as exported,
        coalesce(
            if(clean_pairs.sample_name = 'clustered', {{ setting('sample_size') }}, {{ setting('multilingual_size') }}),
            count(*)
        ) as requested
    from {{ ref('clean_pairs') }} as clean_pairs
    left join {{ ref('train_pairs') }} as train_pairs using (query_id)
    group by clean_pairs.sample_name
)

select * from samples
where exported <> requested
