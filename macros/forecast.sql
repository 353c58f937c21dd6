{# A post-hook that prints the forecast as a table, if the command stops there. #}
{% macro print_forecast() %}
    {% if execute and is_forecast() == 'True' %}
        {% set table %}
            with lines as (
                select * from {{ this }}
                union all by name
                select
                    99 as place,
                    if(count(hours) < count(*), 'total, at least', 'total') as step,
                    sum(download_bytes) as download_bytes,
                    sum(disk_bytes) as disk_bytes,
                    sum(hours) as hours
                from {{ this }}
            )

            select
                format(
                    '{:<26}{:>20}{:>11}{:>11}{:>11}{:>9}{}',
                    step,
                    coalesce(format('{:,} {:<8}', items, unit), ''),
                    coalesce(format('{:,}', cached), ''),
                    coalesce({{ in_units('nullif(download_bytes, 0)') }}, ''),
                    coalesce({{ in_units('nullif(disk_bytes, 0)') }}, ''),
                    coalesce(format('{:.3f}', hours), '?'),
                    coalesce(format('  {:,} requests of about {:,} tokens in all', requests, tokens), '')
                ),
                hours is null
            from lines
            order by place
        {% endset %}
        {% set lines, unmeasured = run_query(table).columns | map('list') %}
        {% set header = '\n%-26s%11s%20s%11s%11s%9s' | format('step', 'items', 'cached', 'download', 'disk', 'hours') %}
        {% set hint = '? is not measured. `dbt build --select +model_rates` downloads and tries the large models.' %}
        {% do say([header] + lines + ([hint] if true in unmeasured else [])) %}
    {% endif %}
{% endmacro %}
