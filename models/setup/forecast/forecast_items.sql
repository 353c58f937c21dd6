-- One row per step, with how many items it is expected to have.
with given as (
    select
        amounts.*,
        settings.*
    from {{ ref('forecast_amounts') }} as amounts
    cross join {{ ref('settings') }} as settings
),

amounts as (
    select
        *,
        -- The checks rank own queries among own pages. Mining reuses that, unless it has other pages to rank.
        own_pairs + written as own_queries,
        if(selected_pages = own_pages and len(benchmarks) = 0, translations, all_rows) * ('corpus' in layouts)::int
            as ranked_in_corpus,
        if(positives = own_pages and ('corpus' in layouts), 0, all_rows) * ('published' in layouts)::int
            as ranked_in_published,
        own_queries + ranked_in_corpus + ranked_in_published as ranked
    from given
),

{#- Docmatix has 3.9 questions to a page. #}
{%- set items = {
    'identify pages': 'published_pages + dataset_rows',
    'render PDFs': 'pdf_pages',
    'encode pages to search': 'docmatix_pages * rebuild_docmatix::int + file_pages * find_pages::int',
    'encode questions to place': '3.9 * docmatix_pages * rebuild_docmatix::int + file_pairs * find_pages::int',
    'gather pages': 'own_pages + sampled_published',
    'OCR': '(ocr_share * own_pages + sampled_published) * ocr::int',
    'write queries': 'requests',
    'encode pages': 'own_pages + sampled_published',
    'encode queries': 'greatest(own_queries, sampled_pairs) + translations',
    'rank pages': 'ranked',
    'encode pages to cluster': 'labelled_pages + if(written_queries > 0, own_pages - positives, 0)',
    'translate': 'translations * (1 + translation_spares)',
    'judge': 'all_rows * (1 + judge_depth)',
    'evaluate': 'len(evaluate) * own_pages * (1 - training_share)',
    'export': "if('published' in layouts, all_rows, 0) + if('corpus' in layouts, selected_pages, 0)",
    'draw the report': 'least(selected_pages, (1 + negatives) * if(all_rows > 20000, 2000, all_rows))',
} %}

listed as (
    {% for step, count in items.items() %}
        select
            '{{ step }}' as step,
            round({{ count }})::bigint as items,
            {{ 'rendered_share' if step == 'render PDFs' else 'seen_share' }} as seen_share,
            (own_queries * own_pages + ranked_in_corpus * selected_pages + ranked_in_published * positives)
            / nullif(ranked, 0) as pages_per_query
        from amounts
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
)

select * from listed
where
    not starts_with({{ setting('target') }}, 'docmatix_ir')
    or step in ('identify pages', 'encode pages to search', 'encode questions to place')
