select * from {{ ref('settings') }}
except
select * from {{ ref('built_settings') }}
