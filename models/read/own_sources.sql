-- One row per entry of data and benchmarks, in the order given.
{{ config(materialized='view') }}

{% for part, entries in {'pairs': 'data', 'benchmark': 'benchmarks'}.items() %}
    select
        '{{ part }}' as part,
        generate_subscripts({{ entries }}, 1) as place,
        unnest({{ entries }}, recursive := true)
    from {{ ref('settings') }}
    {% if not loop.last %}union all{% endif %}
{% endfor %}
