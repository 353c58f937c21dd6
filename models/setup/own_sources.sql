-- One row per entry of the settings data and benchmarks. `entry` is its position in its list, from 1.
{{ config(materialized='replace_view') }}

{% for role, entries in {'training': 'data', 'benchmark': 'benchmarks'}.items() %}
    select
        '{{ role }}' as role,
        generate_subscripts({{ entries }}, 1) as entry,
        unnest({{ entries }}, recursive := true)
    from {{ ref('settings') }}
    {% if not loop.last %}union all{% endif %}
{% endfor %}
