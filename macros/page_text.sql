{# One row per page of `pages` that shows writing for which it has no text, with the lines that its text layer does
   give. `gathered` holds those pages once OCR can read them, and `file_pages` what rendering found. #}
{% macro pages_to_ocr(pages, gathered, file_pages=none) -%}
    with measured as (
        select
            pages.page_id,
            pages.text_layer,
            file_pages.layer_lines,
            file_pages.lost_letters,
            file_pages.pictured_letters,
            file_pages.has_pictures,
            file_pages.is_scan,
            length(regexp_replace(pages.text_layer, '[^\p{L}\p{N}]', '', 'g')) as layer_letters
        from {{ pages }} as pages
        semi join {{ gathered }} as gathered using (page_id)
        left join {{ file_pages or ref('file_pages') }} as file_pages using (page_id, path, file_row)
        where {{ setting('ocr') }} and pages.source_text is null
    )

    select
        page_id,
        layer_lines
    from measured
    where
        text_layer is null
        or lost_letters > 3
        or (has_pictures and layer_letters < 20)
        or is_scan
        -- A logo or a figure's labels do not make a layer unsound.
        or pictured_letters >= greatest(20, 0.4 * layer_letters)
{%- endmacro %}

{# One row per page of `pages`, with its text: the source's, else what the PDF's text layer and OCR give. #}
{% macro page_texts(pages, ocr_texts) -%}
    select
        pages.page_id,
        -- Where OCR ran, its text includes the layer's.
        coalesce(pages.source_text, ocr_texts.ocr_text, pages.text_layer, '') as text
    from {{ pages }} as pages
    left join {{ ocr_texts }} as ocr_texts using (page_id)
{%- endmacro %}
