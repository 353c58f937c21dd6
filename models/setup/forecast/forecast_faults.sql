-- One row per disk that the build would not fit. Any row stops it.
{{ config(post_hook='{{ stop_on_messages() }}') }}

with placed as (
    select
        costs.disk_bytes,
        costs.step = 'download models' and not machine.is_one_disk as is_for_models,
        if(is_for_models, machine.model_folder, machine.home) as folder,
        if(is_for_models, machine.free_model_bytes, machine.free_bytes) as free_bytes
    from {{ ref('forecast_costs') }} as costs
    cross join {{ ref('machine') }} as machine
)

select
    format(
        'This build needs about {} more in {}, where {} are free. {}',
        {{ in_units('sum(disk_bytes)') }},
        folder,
        {{ in_units('free_bytes') }},
        if(
            is_for_models,
            'Point HF_HOME at a larger disk, or name smaller models.',
            'Point VDRFORGE_HOME at a larger disk, prune with `vdrforge cache`, or read less: see max_source_files.'
        )
    ) as message
from placed
group by is_for_models, folder, free_bytes
having sum(disk_bytes) > free_bytes
