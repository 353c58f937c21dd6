-- One row: the settings, for the trials. A forecast leaves out the models that it would take a large download to try.
-- depends_on: {{ ref('found') }}
with too_large as (
    select list(role) as role_names
    from {{ ref('model_files') }}
    where {{ is_forecast() }} and missing_bytes > 4e9 and role <> 'evaluate'
)

select settings.* replace (list_concat(settings.unchecked_models, too_large.role_names) as unchecked_models)
from {{ ref('settings') }} as settings
cross join too_large
