-- One row per page that the report shows, with where it lies.
with content as (
    select * from {{ ref('report_content') }}
),

shown as (
    select unnest(flatten([
        list_transform(examples, lambda item: item.page_id),
        list_transform(flatten(list_transform(examples, lambda item: item.negatives)), lambda item: item.page_id)
        {%- if target.name != 'docmatix_ir' %},
            list_transform(map, lambda item: if(item.closeness is null, null, item.page_id)),
            flatten(list_transform(leaks, lambda item: [item.page_id, item.benchmark_page_id]))
        {% endif %}
    ])) as page_id
    from content
)

select {{ page_location() }}
from {{ ref('pages') }} as pages
semi join shown using (page_id)
