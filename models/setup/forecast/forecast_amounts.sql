-- One row: how many pages and queries the recipe is expected to meet, before any duplicate or leak is known.
with own as (
    select
        coalesce(sum(len(pages)), 0) as file_pages,
        coalesce(sum(len(pages)) filter (is_pdf), 0) as pdf_pages,
        coalesce(sum(len(pages)) filter (is_for_writer), 0) as writer_pages,
        coalesce(sum(len(labelled)), 0) as named_pages,
        coalesce(sum(pair_count), 0) as file_pairs,
        coalesce(sum(least(seen_pages, len(pages))) / sum(len(pages)), 1) as seen_share,
        sum(least(seen_pages, len(pages))) filter (is_pdf) / nullif(pdf_pages, 0) as rendered_share,
        (select coalesce(sum(shards.own_rows), 0) from {{ ref('found_shards') }} as shards) as dataset_rows
    from {{ ref('own_files') }}
),

shares as (
    select
        sources.source_dataset,
        sources.all_pages,
        sources.all_pairs,
        sum(shards.bytes) / 1e9 / sources.gigabytes as share
    from {{ ref('found_shards') }} as shards
    inner join {{ ref('sources') }} as sources on shards.dataset = sources.source_dataset
    where shards.content in ('pairs', 'corpus')
    group by sources.source_dataset, sources.all_pages, sources.all_pairs, sources.gigabytes
),

published as (
    select
        coalesce(sum(share * all_pages), 0) as published_pages,
        coalesce(sum(share * all_pairs), 0) as published_pairs,
        coalesce(sum(share * least(all_pages, all_pairs)), 0) as published_positives,
        coalesce(sum(share * all_pages) filter (source_dataset = 'docmatix_ir'), 0) as docmatix_pages
    from shares
),

pilot as (
    select
        (select max(rates.gives) from {{ ref('pilot_rates') }} as rates) as queries_per_request,
        avg(needs_ocr::int) as sampled_ocr_share
    from {{ ref('pilot_work') }}
)

select
    own.*,
    published.*,
    own.file_pages + own.dataset_rows as own_pages,
    own.file_pairs + own.dataset_rows as own_pairs,
    -- Without a sample: images need OCR, and PDFs have their text.
    coalesce(pilot.sampled_ocr_share, 1 - own.pdf_pages / nullif(own_pages, 0), 0) as ocr_share,
    1 - coalesce(list_sum(map_values(settings.splits)), 0) as training_share,
    case
        when settings.query_writer is null then 0
        when settings.written_queries is null then own.writer_pages
        else greatest(least(settings.written_queries, own_pages), settings.written_queries / 2)
    end as requests,
    requests * coalesce(pilot.queries_per_request, 2) as written,
    least(written, coalesce(settings.written_queries, 2 * requests)) as kept_written,
    (own_pairs + kept_written) * training_share + published.published_pairs as pool_pairs,
    least(pool_pairs, settings.sample_size + coalesce(settings.multilingual_size, 0)) as sampled_pairs,
    settings.translated_queries * len(settings.languages) as translations,
    sampled_pairs + translations as all_rows,
    least(own_pages, own.named_pages + own.dataset_rows + kept_written) * training_share
    + published.published_positives as labelled_pages,
    least(labelled_pages, sampled_pairs) as positives,
    coalesce(positives * published.published_positives / nullif(labelled_pages, 0), 0) as sampled_published,
    if('corpus' in settings.layouts, own_pages * training_share + sampled_published, positives) as selected_pages
from own
cross join published
cross join pilot
cross join {{ ref('settings') }} as settings
